#include "bindings/physics/inspect.h"

#include "bindings/physics/physics.h"

/* In the registry: every world, held weakly, by its Core. */
static const char worlds_key = 0;

void inspect_add_world(lua_State *L, const void *core) {
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &worlds_key) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_newtable(L);
        lua_newtable(L);
        lua_pushliteral(L, "v");
        lua_setfield(L, -2, "__mode");
        lua_setmetatable(L, -2);
        lua_pushvalue(L, -1);
        lua_rawsetp(L, LUA_REGISTRYINDEX, &worlds_key);
    }
    lua_pushvalue(L, -2);
    lua_rawsetp(L, -2, core);
    lua_pop(L, 1);
}

/* Pushes the table of worlds and nil, and returns false if there is no such table yet. */
static bool start_listing(lua_State *L) {
    bool any = lua_rawgetp(L, LUA_REGISTRYINDEX, &worlds_key) != LUA_TNIL;
    lua_pushnil(L);
    return any;
}

Worlds inspect_worlds(lua_State *L) {
    Worlds worlds = {0};
    int top = lua_gettop(L);
    int64_t latest = 0;
    for (int pass = 0; pass < 2 && start_listing(L); pass++) {
        for (; lua_next(L, -2); lua_pop(L, 1)) {
            const Core *core = lua_touserdata(L, -2);
            if (core->used_tick > latest) latest = core->used_tick;
            /* One that only rt.draw uses is a tick behind. */
            if (pass && core->world && core->used_tick >= latest - 1 && worlds.count < MOST_WORLDS)
                worlds.all[worlds.count++] = core->world;
        }
    }
    lua_settop(L, top);
    return worlds;
}

void inspect_push_body(lua_State *L, BodyPlace body) {
    int top = lua_gettop(L);
    bool found = false;
    for (bool any = start_listing(L); any && !found && lua_next(L, top + 1);) {
        found = ((const Core *)lua_touserdata(L, -2))->world == body.world;
        if (!found) lua_pop(L, 1);
    }
    if (found) {
        push_body(L, lua_gettop(L), body.id);
    } else {
        lua_pushnil(L);
    }
    lua_replace(L, top + 1);
    lua_settop(L, top + 1);
}
