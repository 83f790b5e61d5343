#include "bindings/physics/world.h"

#include "bindings/args.h"
#include "bindings/config.h"
#include "bindings/physics/draw.h"
#include "bindings/physics/inspect.h"
#include "bindings/physics/members.h"
#include "bindings/physics/names.h"
#include "bindings/physics/new_joint.h"
#include "bindings/physics/query.h"
#include "os/clock.h"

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
        *push_new_handle(L, sizeof(Handle), BODY_VALUE_COUNT, BODY_META) =
            (Handle){lua_touserdata(L, core), id, false};
        lua_pushvalue(L, core);
        lua_setiuservalue(L, -2, HANDLE_CORE);
        lua_pushstring(L, bounds[id]);
        lua_setiuservalue(L, -2, HANDLE_NAME);
        lua_rawseti(L, -2, id + 1);
    }
    lua_setiuservalue(L, core, CORE_BODIES);
    for (int value = CORE_PARTS; value <= CORE_NAMES; value++) {
        lua_newtable(L);
        lua_setiuservalue(L, core, value);
    }
    /* BODY_KEYS keeps these strings alive. */
    for (Field field = 0; field < HOT_FIELD_COUNT; field++) {
        lua_pushstring(L, field_names[field]);
        ((Core *)lua_touserdata(L, core))->hot_keys[field] = lua_topointer(L, -1);
        lua_pop(L, 1);
    }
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
    push_new_handle(L, sizeof(Handle), 1, WORLD_META)->core = core;
    lua_pushvalue(L, CORE);
    lua_setiuservalue(L, WORLD, HANDLE_CORE);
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
    world_set_tick_length(core->world, 1 / config_read(L, "").tick_rate);
    return finish_call(L, core, where, 1);
}

static int new_body(lua_State *L, ShapeKind shape, const char *where) {
    enum { WORLD = 1, OPTIONS, BODY };
    lua_settop(L, OPTIONS);
    push_new_handle(L, sizeof(Handle), BODY_VALUE_COUNT, BODY_META);
    Core *core = check_world(L, WORLD, where);
    BodyDef def = body_defaults(shape);
    Fields fields = fields_of_body(&def);
    read_options(L, OPTIONS, BODY, WORLD, &fields, where);
    attach_body(L, BODY, WORLD, &fields, where);
    lua_settop(L, BODY);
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

static int l_capsule(lua_State *L) {
    return new_body(L, SHAPE_CAPSULE, "world:capsule");
}

static int l_chain(lua_State *L) {
    return new_body(L, SHAPE_CHAIN, "world:chain");
}

static int l_step(lua_State *L) {
    const char *where = "world:step";
    Core *core = check_world(L, 1, where);
    double dt = check_range(L, 2, where, "dt", 0, LONGEST_STEP), start = clock_now();
    world_step(core->world, dt);
    host_of(L)->step_seconds += clock_now() - start;
    release_members(L, 1, core->world);
    return finish_call(L, core, where, 0);
}

const luaL_Reg world_methods[] = {
    {"box", l_box},     {"circle", l_circle}, {"polygon", l_polygon}, {"capsule", l_capsule},
    {"chain", l_chain}, {"step", l_step},     {"draw", l_world_draw}, {0}};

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
    if (type == LUA_TNIL)
        fail_unknown_key(
            L, 2, where, world_fields,
            (const luaL_Reg *[]){world_methods, query_methods, world_joint_methods, NULL});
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
    if (lua_rawget(L, WORLD_KEYS) != LUA_TNUMBER) fail_unknown_key(L, 2, where, world_fields, NULL);
    int field = (int)lua_tointeger(L, -1);
    lua_settop(L, 3);
    WorldDef def = *world_def(core->world);
    read_world_field(L, &def, field, where);
    world_set(core->world, &def);
    return finish_call(L, core, where, 0);
}

const luaL_Reg world_metamethods[] = {{"__index", l_index}, {"__newindex", l_newindex}, {0}};
