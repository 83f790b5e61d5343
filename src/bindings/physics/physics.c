/* rt.physics: its metatables, and what every method starts and ends with. */
#include "bindings/physics/physics.h"

#include "bindings/args.h"
#include "bindings/host.h"
#include "bindings/physics/open.h"

/* The collector hears of a world's growth in lumps of at least this many bytes. */
#define CHARGE_UNIT 1024

static const char upvalues_key = 0;

void set_physics_functions(lua_State *L, const luaL_Reg *functions) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &upvalues_key);
    for (int i = 1; i <= UPVALUE_COUNT; i++) lua_rawgeti(L, -i, i);
    lua_remove(L, -UPVALUE_COUNT - 1);
    luaL_setfuncs(L, functions, UPVALUE_COUNT);
}

Core *check_core(lua_State *L, const Handle *handle, const char *where) {
    if (!handle->core->world) fail(L, where, "the world has been garbage collected");
    handle->core->used_tick = host_tick(L);
    world_set_tick(handle->core->world, (uint32_t)host_tick(L));
    return handle->core;
}

Core *check_world(lua_State *L, int index, const char *where) {
    const Handle *handle = to_handle(L, index, WORLD_META);
    if (!handle) fail_value(L, index, where, "self", "a world (call it with a colon)");
    return check_core(L, handle, where);
}

Handle *check_any_body(lua_State *L, int index, const char *where) {
    Handle *handle = to_handle(L, index, BODY_META);
    /* A body whose making failed has no core. */
    if (!handle || !handle->core)
        fail_value(L, index, where, "self", "a body (call it with a colon)");
    return handle;
}

BodyRef check_body(lua_State *L, int index, const char *where) {
    const Handle *handle = check_any_body(L, index, where);
    if (handle->id == NO_BODY) fail(L, where, "the body has been removed");
    Core *core = check_core(L, handle, where);
    return (BodyRef){core->world, handle->id, core};
}

Vec2 check_vec2(lua_State *L, int index, const char *where, const char *x, const char *y) {
    double first = check_number(L, index, where, x);
    return (Vec2){first, check_number(L, index + 1, where, y)};
}

void push_core_value(lua_State *L, int index, int value) {
    lua_getiuservalue(L, index, HANDLE_CORE);
    lua_getiuservalue(L, -1, value);
    lua_replace(L, -2);
}

void push_body(lua_State *L, int index, BodyId id) {
    if (id == NO_BODY) {
        lua_pushnil(L);
        return;
    }
    push_core_value(L, index, CORE_BODIES);
    lua_rawgeti(L, -1, (lua_Integer)id + 1);
    lua_replace(L, -2);
}

bool is_plain_table(lua_State *L, int index) {
    if (!lua_istable(L, index)) return false;
    if (!lua_getmetatable(L, index)) return true;
    lua_pop(L, 1);
    return false;
}

void push_result_table(lua_State *L, int index, const char *where, int items, int fields) {
    if (lua_isnoneornil(L, index)) {
        lua_createtable(L, items, fields);
    } else if (is_plain_table(L, index)) {
        lua_pushvalue(L, index);
    } else {
        fail_value(L, index, where, "into", "a table without a metatable");
    }
}

void cut_list(lua_State *L, uint32_t count) {
    for (lua_Integer i = (lua_Integer)count + 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i++) {
        lua_pushnil(L);
        lua_rawseti(L, -3, i);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

void fill_list(lua_State *L, int index, BodyList list) {
    cut_list(L, list.count);
    push_core_value(L, index, CORE_BODIES);
    for (uint32_t i = 0; i < list.count; i++) {
        lua_rawgeti(L, -1, (lua_Integer)list.ids[i] + 1);
        lua_rawseti(L, -3, (lua_Integer)i + 1);
    }
    lua_pop(L, 1);
}

void set_number(lua_State *L, const char *name, double value) {
    lua_pushnumber(L, value + 0.0); /* Never -0, which would print as such. */
    lua_setfield(L, -2, name);
}

void fill_hit(lua_State *L, int index, const Hit *hit) {
    push_body(L, index, hit->body);
    lua_setfield(L, -2, "body");
    set_number(L, "x", hit->point.x);
    set_number(L, "y", hit->point.y);
    set_number(L, "nx", hit->normal.x);
    set_number(L, "ny", hit->normal.y);
    set_number(L, "fraction", hit->fraction);
}

int finish_call(lua_State *L, Core *core, const char *where, int results) {
    if (world_take_starved(core->world)) fail(L, where, "not enough memory");
    size_t bytes = world_bytes(core->world);
    if (bytes >= core->charged_bytes + CHARGE_UNIT) {
        int kilobytes = (int)((bytes - core->charged_bytes) / 1024);
        core->charged_bytes = bytes;
        if (lua_gc(L, LUA_GCISRUNNING) == 1) lua_gc(L, LUA_GCSTEP, kilobytes);
    }
    return results;
}

static int l_collect_core(lua_State *L) {
    Core *core = (Core *)to_handle(L, 1, CORE_META);
    if (!core || !core->world) return 0;
    world_destroy(core->world);
    core->world = NULL;
    return 0;
}

static void fill_metatable(lua_State *L, int slot, const char *name, const luaL_Reg *functions) {
    lua_rawgeti(L, -1, slot);
    set_physics_functions(L, functions);
    lua_pushstring(L, name);
    lua_setfield(L, -2, "__name");
    lua_pushboolean(L, false);
    lua_setfield(L, -2, "__metatable");
    lua_pop(L, 1);
}

static void fill_keys(lua_State *L, int slot, const char *const *fields, const luaL_Reg *methods,
                      const luaL_Reg *more) {
    lua_rawgeti(L, -1, slot);
    for (int i = 0; fields[i]; i++) {
        lua_pushinteger(L, i);
        lua_setfield(L, -2, fields[i]);
    }
    set_physics_functions(L, methods);
    if (more) set_physics_functions(L, more);
    lua_pop(L, 1);
}

void open_physics(lua_State *L) {
    lua_createtable(L, UPVALUE_COUNT, 0);
    for (int i = 1; i <= UPVALUE_COUNT; i++) {
        lua_newtable(L);
        lua_rawseti(L, -2, i);
    }
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &upvalues_key);
    fill_metatable(L, 1, "body", body_metamethods);
    fill_metatable(L, 2, "world", world_metamethods);
    fill_metatable(L, 3, "world core", (const luaL_Reg[]){{"__gc", l_collect_core}, {0}});
    fill_keys(L, 4, body_fields, body_methods, NULL);
    fill_keys(L, 5, world_fields, world_methods, query_methods);
    lua_pop(L, 1);

    lua_newtable(L);
    set_physics_functions(L, (const luaL_Reg[]){{"world", l_new_world}, {0}});
}
