/* The reloader's view of worlds and bodies: as flat tables of plain values, which it can compare
 * across worlds and write back. Games never see it. The bounds have fields, but take no changes. */
#include "bindings/args.h"
#include "bindings/physics/body.h"
#include "bindings/physics/fields.h"
#include "bindings/physics/names.h"
#include "bindings/physics/open.h"
#include "bindings/physics/query.h"
#include "bindings/physics/results.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORLD_NUMBER_COUNT 6

static const char *const where = "reload";
static const char *const world_numbers[WORLD_NUMBER_COUNT] = {"gravity_x", "gravity_y", "bounds_x",
                                                              "bounds_y",  "bounds_w",  "bounds_h"};

static double *world_number(WorldDef *def, int index) {
    Vec2 *pairs[] = {&def->gravity, &def->bounds_position, &def->bounds_size};
    return index % 2 ? &pairs[index / 2]->y : &pairs[index / 2]->x;
}

static int l_kind(lua_State *L) {
    bool is_world = to_handle(L, 1, WORLD_META);
    lua_pushstring(L, is_world ? "world" : to_handle(L, 1, BODY_META) ? "body" : NULL);
    return 1;
}

static void push_world_fields(lua_State *L) {
    WorldDef def = *world_def(check_world(L, 1, where)->world);
    lua_newtable(L);
    for (int i = 0; i < WORLD_NUMBER_COUNT; i++) {
        if (*world_number(&def, i) != 0) set_number(L, world_numbers[i], *world_number(&def, i));
    }
    if (def.sleep) return;
    lua_pushboolean(L, false);
    lua_setfield(L, -2, "sleep");
}

/* Replaces the list on top of the stack with its strings, joined by commas. */
static void join_names(lua_State *L) {
    int list = lua_gettop(L);
    lua_rawgeti(L, list, 1);
    for (lua_Integer i = 2; i <= (lua_Integer)lua_rawlen(L, list); i++) {
        lua_pushliteral(L, ",");
        lua_rawgeti(L, list, i);
        lua_concat(L, 3);
    }
    lua_replace(L, list);
}

/* The reverse. */
static void split_names(lua_State *L) {
    const char *text = check_string(L, -1, where, "ignore");
    lua_newtable(L);
    for (lua_Integer i = 1; *text; i++) {
        size_t length = strcspn(text, ",");
        lua_pushlstring(L, text, length);
        lua_rawseti(L, -2, i);
        text += length + (text[length] == ',');
    }
    lua_replace(L, -2);
}

/* Pushes a polygon's points as one string, with all their digits. */
static void push_joined_points(lua_State *L, const BodyExtras *extras) {
    char text[POINT_LIMIT * 56];
    size_t length = 0;
    for (int i = 0; i < extras->point_count; i++) {
        length += (size_t)snprintf(text + length, sizeof text - length, "%s%.17g %.17g",
                                   i ? " " : "", extras->points[i].x, extras->points[i].y);
    }
    lua_pushlstring(L, text, length);
}

/* Replaces such a string, on top of the stack, with the list of its numbers. */
static void split_points(lua_State *L) {
    const char *text = check_string(L, -1, where, "points");
    lua_newtable(L);
    for (lua_Integer i = 1;; i++) {
        char *end;
        double number = strtod(text, &end);
        if (end == text) break;
        lua_pushnumber(L, number);
        lua_rawseti(L, -2, i);
        text = end;
    }
    lua_replace(L, -2);
}

static void push_body_fields(lua_State *L, int index) {
    Fields fields;
    fields_copy(&fields, def_of(L, index, where));
    lua_createtable(L, 0, 8);
    for (Field field = 0; field <= FIELD_SHAPE; field++) {
        if (field < FIELD_NAME && field_is_default(&fields.def, field)) continue;
        if (field == FIELD_POINTS) {
            push_joined_points(L, &fields.extras);
        } else {
            push_field(L, index, &fields.def, field);
        }
        if (field == FIELD_IGNORE) join_names(L);
        if (lua_isnil(L, -1)) {
            lua_pop(L, 1);
        } else {
            lua_setfield(L, -2, body_fields[field]);
        }
    }
    if (check_any_body(L, index, where)->id != NO_BODY) return;
    lua_pushboolean(L, true);
    lua_setfield(L, -2, "removed");
}

static int l_fields(lua_State *L) {
    if (to_handle(L, 1, WORLD_META)) {
        push_world_fields(L);
    } else {
        push_body_fields(L, 1);
    }
    return 1;
}

static int assign_world(lua_State *L) {
    WorldDef def = {.sleep = !push_option(L, 2, "sleep") || lua_toboolean(L, -1)};
    for (int i = 0; i < WORLD_NUMBER_COUNT; i++) {
        if (!push_option(L, 2, world_numbers[i])) continue;
        *world_number(&def, i) = check_number(L, -1, where, world_numbers[i]);
    }
    def.bounded = def.bounds_size.x > 0 && def.bounds_size.y > 0;
    if (!def.bounded) def.bounds_position = def.bounds_size = (Vec2){0, 0};
    Core *core = check_world(L, 1, where);
    world_set(core->world, &def);
    return finish_call(L, core, where, 0);
}

/* Reads the table at `table`, with the layers of the world or body at `owner`. A merge may leave
 * sizes of another shape, which are skipped. */
static void read_body_fields(lua_State *L, int table, int owner, Fields *fields) {
    lua_getfield(L, table, "shape");
    BodyDef def = body_defaults((ShapeKind)check_choice(L, -1, where, "shape", shape_names));
    lua_pop(L, 1);
    fields_copy(fields, &def);
    for (Field field = 0; field <= FIELD_NAME; field++) {
        if (!shape_has_field(def.shape, field)) continue;
        if (lua_getfield(L, table, body_fields[field]) != LUA_TNIL || field_is_size(field)) {
            if (field == FIELD_IGNORE) split_names(L);
            if (field == FIELD_POINTS) split_points(L);
            read_field(L, owner, fields, field, where);
        }
        lua_pop(L, 1);
    }
}

static int l_assign(lua_State *L) {
    luaL_checktype(L, 2, LUA_TTABLE);
    if (to_handle(L, 1, WORLD_META)) return assign_world(L);
    const Handle *handle = check_any_body(L, 1, where);
    if (handle->id < BOUND_COUNT) return 0;
    Fields fields;
    read_body_fields(L, 2, 1, &fields);
    lua_getfield(L, 2, "data");
    lua_setiuservalue(L, 1, HANDLE_DATA);
    lua_getfield(L, 2, "name");
    if (handle->id == NO_BODY) {
        lua_setiuservalue(L, 1, HANDLE_NAME);
        lua_getiuservalue(L, 1, HANDLE_REMAINS);
        fields_copy(lua_touserdata(L, -1), &fields.def);
        return 0;
    }
    BodyRef body = check_body(L, 1, where);
    rename_body(L, 1);
    body_set(body.world, body.id, &fields.def);
    return finish_call(L, body.core, where, 0);
}

static int l_owner(lua_State *L) {
    check_any_body(L, 1, where);
    push_core_value(L, 1, CORE_WORLD);
    return 1;
}

static int l_adopt(lua_State *L) {
    enum { WORLD = 1, BODY, REMAINS, FIELDS };
    lua_settop(L, BODY);
    const Handle *handle = check_any_body(L, BODY, where);
    Core *core = check_world(L, WORLD, where);
    if (handle->id < BOUND_COUNT || (handle->core == core && handle->id != NO_BODY)) return 0;
    push_remains(L);
    push_body_fields(L, BODY);
    Fields fields;
    read_body_fields(L, FIELDS, WORLD, &fields);
    if (handle->id != NO_BODY) {
        check_core(L, handle, where);
        detach_body(L, BODY, REMAINS);
    }
    attach_body(L, BODY, WORLD, &fields.def, where);
    lua_pushnil(L);
    lua_setiuservalue(L, BODY, HANDLE_REMAINS);
    return finish_call(L, core, where, 0);
}

static int l_reorder(lua_State *L) {
    luaL_checktype(L, 2, LUA_TTABLE);
    size_t count = lua_rawlen(L, 2);
    BodyId *ids = lua_newuserdatauv(L, count * sizeof *ids, 0);
    Core *core = check_world(L, 1, where);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, 2, (lua_Integer)i + 1);
        const Handle *handle = check_any_body(L, -1, where);
        ids[i] = handle->core == core ? handle->id : NO_BODY;
        lua_pop(L, 1);
    }
    if (!world_reorder(core->world, (BodyList){ids, (uint32_t)count})) {
        fail(L, where, "the list must hold each of the world's bodies once");
    }
    forget_oldest_names(L, 1);
    return 0;
}

void physics_push_mirror(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"kind", l_kind},     {"fields", l_fields}, {"assign", l_assign},   {"owner", l_owner},
        {"bodies", l_bodies}, {"adopt", l_adopt},   {"reorder", l_reorder}, {0}};
    lua_newtable(L);
    set_physics_functions(L, functions);
}
