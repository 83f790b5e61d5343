/* Replacements for functions of Lua's coroutine library. They differ in three ways: they tell the
 * watchdog which coroutine is running, they keep the traceback of one that fails, and they present
 * the coroutine on which runs start as the main thread. */
#include "script/coverage.h"
#include "script/libraries.h"
#include "script/reload/journal.h"
#include "script/watchdog.h"

#include <lauxlib.h>

/* Lua before 5.4.5 does not count the C stack that nested closes use, and overflows it. */
#define DEEPEST_CLOSE 8

static const char last_error = 0;

void coroutines_push_last_error(lua_State *L) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &last_error);
}

static lua_State *check_thread(lua_State *L) {
    luaL_argexpected(L, lua_isthread(L, 1), 1, "coroutine");
    return lua_tothread(L, 1);
}

/* Resumes `thread` with the top `count` values, and leaves its results or its error there. Returns
 * the number of results, or -1. */
static int resume(lua_State *L, lua_State *thread, int count) {
    if (!lua_checkstack(thread, count)) luaL_error(L, "too many arguments to resume");
    lua_xmove(L, thread, count);
    if (script_of(L)->marks_functions) coverage_mark_waiting(thread);
    watchdog_follow(thread);
    int results, status = lua_resume(thread, L, count, &results);
    watchdog_follow(L);
    journal_thread_stopped(L, thread);
    if (status != LUA_OK && status != LUA_YIELD) {
        lua_xmove(thread, L, 1);
        return -1;
    }
    if (!lua_checkstack(L, results + 1)) {
        lua_pop(thread, results);
        luaL_error(L, "too many results to resume");
    }
    lua_xmove(thread, L, results);
    return results;
}

static int l_resume(lua_State *L) {
    int results = resume(L, check_thread(L), lua_gettop(L) - 1);
    lua_pushboolean(L, results >= 0);
    lua_replace(L, 1);
    return lua_gettop(L);
}

/* Closes the thread's to-be-closed variables. If the thread had failed, or closing fails, it pushes
 * the error and returns false. */
static bool close_thread(lua_State *L, lua_State *thread) {
    Script *script = script_of(L);
    if (script->close_depth == DEEPEST_CLOSE) luaL_error(L, "C stack overflow");
    script->close_depth++;
    watchdog_follow(thread);
    int status = lua_resetthread(thread);
    watchdog_follow(L);
    script->close_depth--;
    if (status != LUA_OK) lua_xmove(thread, L, 1);
    return status == LUA_OK;
}

static int l_close(lua_State *L) {
    lua_State *thread = check_thread(L);
    lua_Debug frame;
    if (lua_status(thread) == LUA_OK && lua_getstack(thread, 0, &frame)) {
        return luaL_error(L, "cannot close a %s coroutine", thread == L ? "running" : "normal");
    }
    lua_settop(L, 1);
    lua_pushboolean(L, close_thread(L, thread));
    lua_insert(L, 2);
    return lua_gettop(L) - 1;
}

static int wrapped(lua_State *L) {
    lua_State *thread = lua_tothread(L, lua_upvalueindex(1));
    int results = resume(L, thread, lua_gettop(L));
    if (results >= 0) return results;
    if (lua_status(thread) == LUA_OK || lua_status(thread) == LUA_YIELD) {
        return luaL_error(L, "%s", lua_tostring(L, -1)); /* It could not be resumed at all. */
    }
    Script *script = script_of(L);
    if (script->outcome == OUTCOME_DONE) {
        coroutines_push_last_error(L);
        if (!lua_rawequal(L, -1, -2)) script->failure.traceback[0] = '\0';
        failure_trace(&script->failure, thread, NULL);
    }
    close_thread(L, thread);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &last_error);
    return lua_error(L);
}

static int l_wrap(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_State *thread = lua_newthread(L);
    lua_pushvalue(L, 1);
    lua_xmove(L, thread, 1);
    lua_pushcclosure(L, wrapped, 1);
    return 1;
}

static int l_running(lua_State *L) {
    lua_pushthread(L);
    lua_pushboolean(L, L == script_of(L)->state->thread);
    return 2;
}

static int l_yield(lua_State *L) {
    if (L == script_of(L)->state->thread)
        luaL_error(L, "attempt to yield from outside a coroutine");
    return lua_yield(L, lua_gettop(L));
}

void open_coroutines(lua_State *L) {
    static const luaL_Reg functions[] = {{"resume", l_resume}, {"close", l_close},
                                         {"wrap", l_wrap},     {"running", l_running},
                                         {"yield", l_yield},   {0}};
    lua_getfield(L, -1, "coroutine");
    luaL_setfuncs(L, functions, 0);
    lua_pop(L, 1);
}
