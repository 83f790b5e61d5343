/* The host table's controls over a run: its RunState, its clock and its watchdog.
 * lua/host.meta.lua describes each function. */
#include "script/libraries.h"
#include "script/watchdog.h"

#include <lauxlib.h>
#include <string.h>

static int l_run_state(lua_State *L) {
    RunState now = script_of(L)->state->now;
    lua_pushlstring(L, (const char *)&now, sizeof now);
    return 1;
}

static int l_set_run_state(lua_State *L) {
    size_t size;
    const char *run_state = luaL_checklstring(L, 1, &size);
    luaL_argcheck(L, size == sizeof(RunState), 1, "not a run state");
    memcpy(&script_of(L)->state->now, run_state, size);
    return 0;
}

static int l_next_stamp(lua_State *L) {
    RunState *now = &script_of(L)->state->now;
    lua_Integer before = (lua_Integer)now->next_stamp;
    now->next_stamp = (uint64_t)luaL_optinteger(L, 1, before);
    lua_pushinteger(L, before);
    return 1;
}

static int l_watch(lua_State *L) {
    watchdog_restart(lua_toboolean(L, 1));
    return 0;
}

static int l_time(lua_State *L) {
    const Script *script = script_of(L);
    /* Rounding can leave rt.time just short of a whole second, so add a little. */
    lua_pushinteger(L, script->start_time + (lua_Integer)(script->state->now.time + 1e-9));
    return 1;
}

static int l_shielded(lua_State *L) {
    watchdog_shield();
    int status = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0);
    watchdog_unshield();
    return status == LUA_OK ? lua_gettop(L) : lua_error(L);
}

/* Wraps Lua's debug.getinfo, which is the upvalue, so that a game cannot take the runtime's own
 * functions from the call stack. A wrapper in Lua would add a level to that stack. */
static int l_getinfo(lua_State *L) {
    bool by_level = !lua_isfunction(L, lua_isthread(L, 1) ? 2 : 1);
    lua_tocfunction(L, lua_upvalueindex(1))(L);
    if (!by_level || !lua_istable(L, -1)) return 1;
    lua_getfield(L, -1, "func");
    bool hidden = script_stamp(L, -1) < STAMP_LOAD || lua_iscfunction(L, -1);
    lua_pop(L, 1);
    if (hidden) {
        lua_pushnil(L);
        lua_setfield(L, -2, "func");
    }
    return 1;
}

void open_host_system(lua_State *L) {
    static const luaL_Reg functions[] = {{"run_state", l_run_state},
                                         {"set_run_state", l_set_run_state},
                                         {"next_stamp", l_next_stamp},
                                         {"watch", l_watch},
                                         {"time", l_time},
                                         {"shielded", l_shielded},
                                         {0}};
    luaL_setfuncs(L, functions, 0);
    lua_getglobal(L, "debug");
    lua_getfield(L, -1, "getinfo");
    lua_pushcclosure(L, l_getinfo, 1);
    lua_setfield(L, -3, "getinfo");
    lua_pop(L, 1);
    lua_pushinteger(L, STAMP_LOAD);
    lua_setfield(L, -2, "STAMP_LOAD");
    lua_pushinteger(L, STAMP_PLAY);
    lua_setfield(L, -2, "STAMP_PLAY");
}
