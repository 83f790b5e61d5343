#include "bindings/physics/handle.h"

#include "bindings/args.h"
#include "bindings/host.h"

/* The collector hears of a world's growth in lumps of at least this many bytes. */
#define CHARGE_UNIT 1024

static const char upvalues_key = 0;

void create_physics_upvalues(lua_State *L) {
    lua_createtable(L, UPVALUE_COUNT, 0);
    for (int i = 1; i <= UPVALUE_COUNT; i++) {
        lua_newtable(L);
        lua_rawseti(L, -2, i);
    }
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &upvalues_key);
}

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

void fields_copy(Fields *fields, const BodyDef *def) {
    fields->def = *def;
    fields->extras = *def_extras(def);
    for (int i = 0; i < fields->extras.point_count; i++)
        fields->points[i] = fields->extras.points[i];
    fields->def.extras = &fields->extras;
    fields->extras.points = fields->points;
}
