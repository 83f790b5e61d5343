#include "bindings/physics/part.h"

#include "bindings/args.h"
#include "bindings/physics/members.h"
#include "bindings/physics/points.h"
#include "bindings/physics/results.h"

static int add_part(lua_State *L, ShapeKind shape, const char *where) {
    enum { BODY = 1, OPTIONS, PART };
    lua_settop(L, OPTIONS);
    push_new_handle(L, sizeof(Handle), MEMBER_VALUE_COUNT, PART_META);
    BodyRef body = check_body(L, BODY, where);
    PartDef def = part_defaults(body_def(body.world, body.id), shape);
    Fields fields = fields_of_part(&def);
    read_options(L, OPTIONS, PART, BODY, &fields, where);
    attach_part(L, PART, BODY, &fields, where);
    lua_settop(L, PART);
    return finish_call(L, body.core, where, 1);
}

static int l_add_box(lua_State *L) {
    return add_part(L, SHAPE_BOX, "body:add_box");
}

static int l_add_circle(lua_State *L) {
    return add_part(L, SHAPE_CIRCLE, "body:add_circle");
}

static int l_add_capsule(lua_State *L) {
    return add_part(L, SHAPE_CAPSULE, "body:add_capsule");
}

static int l_add_polygon(lua_State *L) {
    return add_part(L, SHAPE_POLYGON, "body:add_polygon");
}

static int l_parts(lua_State *L) {
    const char *where = "body:parts";
    lua_settop(L, 2);
    push_result_table(L, 2, where, 0, 0);
    BodyRef body = check_body(L, 1, where);
    uint32_t count = 0;
    for (PartId id = body_first_part(body.world, body.id); id != NO_PART;
         id = part_next(body.world, id)) {
        push_member(L, 1, CORE_PARTS, id);
        lua_rawseti(L, -2, ++count);
    }
    cut_list(L, count);
    return 1;
}

const luaL_Reg body_part_methods[] = {
    {"add_box", l_add_box},         {"add_circle", l_add_circle}, {"add_capsule", l_add_capsule},
    {"add_polygon", l_add_polygon}, {"parts", l_parts},           {0}};

static int l_remove(lua_State *L) {
    const char *where = "part:remove";
    const Handle *handle = check_member(L, 1, PART_META, "part", where);
    if (handle->id == NO_ID) return 0;
    detach_part(L, 1, where);
    return finish_call(L, check_core(L, handle, where), where, 0);
}

const luaL_Reg part_methods[] = {{"remove", l_remove}, {0}};

/* Pushes what the key at index 2 stands for, and returns its field; or FIELD_COUNT for a method. */
static Field look_up(lua_State *L, bool takes_methods) {
    lua_pushvalue(L, 2);
    int type = lua_rawget(L, PART_KEYS);
    if (type == LUA_TNUMBER) return (Field)lua_tointeger(L, -1);
    if (type == LUA_TFUNCTION && takes_methods) return FIELD_COUNT;
    const char *names[FIELD_COUNT + 1];
    list_fields(true, FIELD_COUNT, names);
    fail_unknown_key(L, 2, "part", names,
                     takes_methods ? (const luaL_Reg *[]){part_methods, NULL} : NULL);
}

static int l_index(lua_State *L) {
    const char *where = "part";
    const Handle *handle = check_member(L, 1, PART_META, "part", where);
    Field field = look_up(L, true);
    if (field == FIELD_REMOVED) {
        lua_pushboolean(L, handle->id == NO_ID);
    } else if (field == FIELD_BODY) {
        lua_getiuservalue(L, 1, HANDLE_A);
    } else if (field != FIELD_COUNT) {
        Fields fields = fields_at(L, 1, true, where);
        push_field(L, 1, &fields, field);
    }
    return 1;
}

static int l_newindex(lua_State *L) {
    const char *where = "part";
    const Handle *handle = check_member(L, 1, PART_META, "part", where);
    Field field = look_up(L, false);
    lua_settop(L, 3);
    if (field == FIELD_POINTS) pack_points(L, 3, where);
    if (handle->id == NO_ID)
        fail(L, where, "cannot set '%s': the part has been removed", field_names[field]);
    Fields fields = fields_at(L, 1, true, where);
    read_field(L, 1, &fields, field, where);
    if (field == FIELD_NAME || field == FIELD_DATA) {
        lua_setiuservalue(L, 1, field == FIELD_NAME ? HANDLE_NAME : HANDLE_DATA);
        return 0;
    }
    PartDef def = fields_part_def(&fields);
    part_set(handle->core->world, handle->id, &def);
    return finish_call(L, handle->core, where, 0);
}

const luaL_Reg part_metamethods[] = {{"__index", l_index}, {"__newindex", l_newindex}, {0}};
