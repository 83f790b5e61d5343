#include "bindings/physics/handle.h"

#include "bindings/config.h"

#include <stdio.h>
#include <string.h>

/* The collector hears of a world's growth in lumps of at least this many bytes. */
#define CHARGE_UNIT 1024
/* The most names that are compared with a misspelt one. */
#define MOST_KEYS 80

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
    luaL_checkstack(L, UPVALUE_COUNT + 1, NULL);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &upvalues_key);
    for (int i = 1; i <= UPVALUE_COUNT; i++) lua_rawgeti(L, -i, i);
    lua_remove(L, -UPVALUE_COUNT - 1);
    luaL_setfuncs(L, functions, UPVALUE_COUNT);
}

Handle *push_new_handle(lua_State *L, size_t size, int value_count, int metatable) {
    Handle *handle = memset(lua_newuserdatauv(L, size, value_count), 0, size);
    handle->id = NO_ID;
    lua_pushvalue(L, metatable);
    lua_setmetatable(L, -2);
    return handle;
}

void catch_up_core(lua_State *L, Core *core, const char *where) {
    if (!core->world) fail(L, where, "the world has been garbage collected");
    core->used_tick = host_tick(L);
    world_set_tick(core->world, (uint32_t)host_tick(L));
    world_set_tick_length(core->world, 1 / config_read(L, "").tick_rate);
}

Core *check_world(lua_State *L, int index, const char *where) {
    const Handle *handle = to_handle(L, index, WORLD_META);
    if (!handle) fail_value(L, index, where, "self", "a world (call it with a colon)");
    return check_core(L, handle, where);
}

Handle *check_member(lua_State *L, int index, int metatable, const char *noun, const char *where) {
    Handle *handle = to_handle(L, index, metatable);
    /* One whose creation failed has no core. */
    if (handle && handle->core) return handle;
    char expected[48];
    snprintf(expected, sizeof expected, "a %s (call it with a colon)", noun);
    fail_value(L, index, where, "self", expected);
}

BodyRef check_body(lua_State *L, int index, const char *where) {
    const Handle *handle = check_member(L, index, BODY_META, "body", where);
    if (handle->id == NO_ID) fail(L, where, "the body has been removed");
    Core *core = check_core(L, handle, where);
    return (BodyRef){core->world, handle->id, core};
}

void push_core_value(lua_State *L, int index, int value) {
    lua_getiuservalue(L, index, HANDLE_CORE);
    lua_getiuservalue(L, -1, value);
    lua_replace(L, -2);
}

void push_member(lua_State *L, int index, int table, uint32_t id) {
    if (id == NO_ID) {
        lua_pushnil(L);
        return;
    }
    lua_getiuservalue(L, index, HANDLE_CORE);
    lua_getiuservalue(L, -1, table);
    lua_rawgeti(L, -1, (lua_Integer)id + 1);
    lua_copy(L, -1, -3);
    lua_pop(L, 2);
}

void reserve_member(lua_State *L, int owner, int table, uint32_t id) {
    push_core_value(L, owner, table);
    lua_pushboolean(L, false); /* Not nil, so that the table stays a sequence. */
    lua_rawseti(L, -2, (lua_Integer)id + 1);
    lua_pop(L, 1);
}

void share_core(lua_State *L, int index, int owner) {
    lua_getiuservalue(L, owner, HANDLE_CORE);
    ((Handle *)lua_touserdata(L, index))->core = lua_touserdata(L, -1);
    lua_setiuservalue(L, index, HANDLE_CORE);
}

void enrol_member(lua_State *L, int index, int owner, int table, uint32_t id, const char *where) {
    if (id == NO_ID) {
        world_take_starved(((Handle *)lua_touserdata(L, owner))->core->world);
        fail(L, where, "not enough memory");
    }
    push_core_value(L, owner, table);
    lua_pushvalue(L, index);
    lua_rawseti(L, -2, (lua_Integer)id + 1);
    lua_pushnil(L);
    lua_setiuservalue(L, index, HANDLE_REMAINS);
    lua_pop(L, 1);
    share_core(L, index, owner);
    Handle *handle = lua_touserdata(L, index);
    handle->id = id;
    handle->is_waiting = false;
}

void fail_unknown_key(lua_State *L, int index, const char *where, const char *const *fields,
                      const luaL_Reg *const *lists) {
    const char *names[MOST_KEYS + 1] = {0};
    int count = 0;
    while (*fields) names[count++] = *fields++;
    for (; lists && *lists; lists++) {
        for (const luaL_Reg *method = *lists; method->name && count < MOST_KEYS; method++)
            names[count++] = method->name;
    }
    fail_unknown(L, index, where, "field", names);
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
