#include "bindings/physics/world.h"

#include "bindings/args.h"
#include "bindings/host.h"
#include "bindings/physics/body.h"
#include "bindings/physics/fields.h"
#include "bindings/physics/inspect.h"
#include "bindings/physics/names.h"
#include "bindings/physics/query.h"
#include "os/clock.h"

enum { WORLD_GRAVITY, WORLD_BOUNDS, WORLD_SLEEP };
const char *const world_fields[] = {"gravity", "bounds", "sleep", NULL};

/* Reads the list of `count` numbers on top of the stack. */
static void read_numbers(lua_State *L, const char *where, const char *name, const char *form,
                         double *numbers, int count) {
    if (!lua_istable(L, -1)) fail_value(L, -1, where, name, form);
    if (lua_rawlen(L, -1) != (lua_Unsigned)count) fail(L, where, "'%s' must be %s", name, form);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, -1, i + 1);
        numbers[i] = check_number(L, -1, where, name);
        lua_pop(L, 1);
    }
}

/* Checks the value on top of the stack and stores it in `def`. */
static void read_world_field(lua_State *L, WorldDef *def, int field, const char *where) {
    const char *name = world_fields[field];
    double numbers[4] = {0};
    if (field == WORLD_SLEEP) {
        def->sleep = check_boolean(L, -1, where, name);
    } else if (field == WORLD_GRAVITY) {
        read_numbers(L, where, name, "a list {x, y}", numbers, 2);
        def->gravity = (Vec2){numbers[0], numbers[1]};
    } else {
        def->bounded = lua_toboolean(L, -1);
        if (def->bounded) read_numbers(L, where, name, "a list {x, y, w, h}", numbers, 4);
        if (def->bounded && (numbers[2] <= 0 || numbers[3] <= 0)) {
            fail(L, where, "'bounds' must have a width and a height above 0");
        }
        def->bounds_position = (Vec2){numbers[0], numbers[1]};
        def->bounds_size = (Vec2){numbers[2], numbers[3]};
    }
}

/* Fills the tables of the Core at `core`. */
static void furnish_core(lua_State *L, int core) {
    static const char *const bounds[BOUND_COUNT] = {"left", "right", "top", "bottom"};
    lua_createtable(L, BOUND_COUNT, 0);
    for (BodyId id = 0; id < BOUND_COUNT; id++) {
        push_new_body(L);
        *(Handle *)lua_touserdata(L, -1) = (Handle){lua_touserdata(L, core), id};
        lua_pushvalue(L, core);
        lua_setiuservalue(L, -2, HANDLE_CORE);
        lua_pushstring(L, bounds[id]);
        lua_setiuservalue(L, -2, HANDLE_NAME);
        lua_rawseti(L, -2, id + 1);
    }
    lua_setiuservalue(L, core, CORE_BODIES);
    lua_newtable(L);
    lua_setiuservalue(L, core, CORE_LAYERS);
    lua_newtable(L);
    lua_setiuservalue(L, core, CORE_NAMES);
}

int l_new_world(lua_State *L) {
    enum { OPTIONS = 1, CORE, WORLD };
    const char *where = "rt.physics.world";
    WorldDef def = {.sleep = true};
    lua_settop(L, OPTIONS);
    if (!lua_isnil(L, OPTIONS)) {
        check_options(L, OPTIONS, where, world_fields);
        for (int field = 0; world_fields[field]; field++) {
            if (push_option(L, OPTIONS, world_fields[field]))
                read_world_field(L, &def, field, where);
            lua_settop(L, OPTIONS);
        }
    }
    Core *core = lua_newuserdatauv(L, sizeof *core, CORE_VALUE_COUNT);
    *core = (Core){0};
    lua_pushvalue(L, CORE_META);
    lua_setmetatable(L, CORE);
    *(Handle *)lua_newuserdatauv(L, sizeof(Handle), 1) = (Handle){core, NO_BODY};
    lua_pushvalue(L, CORE);
    lua_setiuservalue(L, WORLD, HANDLE_CORE);
    lua_pushvalue(L, WORLD_META);
    lua_setmetatable(L, WORLD);
    lua_pushvalue(L, WORLD);
    lua_setiuservalue(L, CORE, CORE_WORLD);
    furnish_core(L, CORE);
    for (int layer = LAYER_DEFAULT; layer <= LAYER_BOUNDS; layer++) {
        lua_pushstring(L, layer == LAYER_DEFAULT ? "default" : "bounds");
        read_layer(L, WORLD, true, where, "layer");
        lua_pop(L, 1);
    }
    inspect_add_world(L, core);
    core->world = world_create(host_arena(L), &def);
    if (!core->world) fail(L, where, "not enough memory");
    return finish_call(L, core, where, 1);
}

_Noreturn static void fail_option(lua_State *L, ShapeKind shape, const char *where) {
    const char *names[FIELD_COUNT] = {0};
    int count = 0;
    for (Field field = 0; field < FIELD_SHAPE; field++) {
        if (shape_has_field(shape, field)) names[count++] = body_fields[field];
    }
    fail_unknown(L, -3, where, "option", names);
}

static int new_body(lua_State *L, ShapeKind shape, const char *where) {
    enum { WORLD = 1, OPTIONS, BODY, VALUES };
    lua_settop(L, OPTIONS);
    push_new_body(L);
    Core *core = check_world(L, WORLD, where);
    if (!lua_istable(L, OPTIONS)) fail_value(L, OPTIONS, where, "options", "a table");

    /* Options are laid out by field, to be read in an order that is the same in every run. */
    luaL_checkstack(L, FIELD_SHAPE + LUA_MINSTACK, NULL);
    lua_settop(L, BODY + FIELD_SHAPE);
    for (lua_pushnil(L); lua_next(L, OPTIONS);) {
        lua_pushvalue(L, -2);
        bool known = lua_rawget(L, BODY_KEYS) == LUA_TNUMBER && lua_tointeger(L, -1) < FIELD_SHAPE;
        if (!known) fail_option(L, shape, where);
        int field = (int)lua_tointeger(L, -1);
        lua_pop(L, 1);
        lua_replace(L, VALUES + field);
    }
    BodyDef def = body_defaults(shape);
    Fields fields;
    fields_copy(&fields, &def);
    for (Field field = 0; field < FIELD_SHAPE; field++) {
        bool needed = field_is_size(field) && shape_has_field(shape, field);
        if (!needed && lua_isnil(L, VALUES + (int)field)) continue;
        lua_pushvalue(L, VALUES + (int)field);
        read_field(L, WORLD, &fields, field, where);
        lua_pop(L, 1);
    }
    lua_setiuservalue(L, BODY, HANDLE_DATA);
    lua_setiuservalue(L, BODY, HANDLE_NAME);
    lua_settop(L, BODY);
    attach_body(L, BODY, WORLD, &fields.def, where);
    return finish_call(L, core, where, 1);
}

static int l_box(lua_State *L) {
    return new_body(L, SHAPE_BOX, "world:box");
}

static int l_circle(lua_State *L) {
    return new_body(L, SHAPE_CIRCLE, "world:circle");
}

static int l_polygon(lua_State *L) {
    return new_body(L, SHAPE_POLYGON, "world:polygon");
}

static int l_step(lua_State *L) {
    const char *where = "world:step";
    Core *core = check_world(L, 1, where);
    double dt = check_range(L, 2, where, "dt", 0, LONGEST_STEP), start = clock_now();
    world_step(core->world, dt);
    host_of(L)->step_seconds += clock_now() - start;
    release_bodies(L, 1, core->world);
    return finish_call(L, core, where, 0);
}

static int l_draw(lua_State *L) {
    const char *where = "world:draw";
    World *world = check_world(L, 1, where)->world;
    DrawList *draw_list = check_draw_list(L, where);
    double alpha = host_of(L)->alpha;
    BodyList list = world_bodies(world);
    for (uint32_t i = 0; i < list.count; i++) {
        const BodyDef *def = body_def(world, list.ids[i]);
        if (def->hidden) continue;
        Vec2 at = body_draw_position(world, list.ids[i], alpha);
        if (def->shape == SHAPE_CIRCLE) {
            draw_list_circle(draw_list, at.x, at.y, def->size.x, def->color);
        } else if (def->shape == SHAPE_BOX &&
                   (!def->extras || body_draw_angle(world, list.ids[i], alpha) == 0)) {
            draw_list_rect(draw_list, at.x, at.y, def->size.x, def->size.y, def->color);
        } else {
            Vec2 corners[POINT_LIMIT];
            int count = body_outline(world, list.ids[i], alpha, corners);
            draw_list_polygon(draw_list, corners, count, 0, def->color);
        }
    }
    return 0;
}

const luaL_Reg world_methods[] = {{"box", l_box},   {"circle", l_circle}, {"polygon", l_polygon},
                                  {"step", l_step}, {"draw", l_draw},     {0}};

static void push_numbers(lua_State *L, const double *numbers, int count) {
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        lua_pushnumber(L, numbers[i]);
        lua_rawseti(L, -2, i + 1);
    }
}

static int l_index(lua_State *L) {
    const char *where = "world";
    lua_pushvalue(L, 2);
    int type = lua_rawget(L, WORLD_KEYS);
    if (type == LUA_TFUNCTION) return 1;
    if (type == LUA_TNIL) fail_unknown_key(L, 2, where, world_fields, world_methods, query_methods);
    lua_Integer field = lua_tointeger(L, -1);
    WorldDef def = *world_def(check_world(L, 1, where)->world);
    Vec2 at = def.bounds_position, size = def.bounds_size;
    if (field == WORLD_SLEEP) {
        lua_pushboolean(L, def.sleep);
    } else if (field == WORLD_GRAVITY) {
        push_numbers(L, (const double[]){def.gravity.x, def.gravity.y}, 2);
    } else if (def.bounded) {
        push_numbers(L, (const double[]){at.x, at.y, size.x, size.y}, 4);
    } else {
        lua_pushnil(L);
    }
    return 1;
}

static int l_newindex(lua_State *L) {
    const char *where = "world";
    Core *core = check_world(L, 1, where);
    lua_pushvalue(L, 2);
    if (lua_rawget(L, WORLD_KEYS) != LUA_TNUMBER)
        fail_unknown_key(L, 2, where, world_fields, NULL, NULL);
    int field = (int)lua_tointeger(L, -1);
    lua_settop(L, 3);
    WorldDef def = *world_def(core->world);
    read_world_field(L, &def, field, where);
    world_set(core->world, &def);
    return finish_call(L, core, where, 0);
}

const luaL_Reg world_metamethods[] = {{"__index", l_index}, {"__newindex", l_newindex}, {0}};
