/* Walks all that a game holds, to list it and to swap one object for another everywhere. It is in
 * C for speed, and because only C can reach the stack of a coroutine that has not started. */
#include "script/libraries.h"

#include <lauxlib.h>

/* The walk's fixed places on the stack. */
enum { ROOTS = 1, SWAPS, SEEN, QUEUE, FUNCTIONS, THREADS, CURRENT };

typedef struct Walk {
    lua_State *L;
    bool swapping;
    bool first; /* Of the walks that share SEEN. */
    lua_Integer queued, functions, threads;
} Walk;

/* Visits the value on top of the stack. If it is to be swapped, leaves its replacement there and
 * returns true; otherwise pops it. The runtime's own objects are not entered. */
static bool visit(Walk *walk) {
    lua_State *L = walk->L;
    if (script_stamp(L, -1) < STAMP_LOAD) {
        lua_pop(L, 1);
        return false;
    }
    bool swapped = false;
    if (walk->swapping) {
        lua_pushvalue(L, -1);
        swapped = lua_rawget(L, SWAPS) != LUA_TNIL;
        lua_remove(L, swapped ? -2 : -1);
    }
    lua_pushvalue(L, -1);
    if (lua_rawget(L, SEEN) == LUA_TNIL) {
        lua_pushvalue(L, -2);
        lua_pushboolean(L, walk->first);
        lua_rawset(L, SEEN);
        lua_pushvalue(L, -2);
        lua_rawseti(L, QUEUE, ++walk->queued);
    }
    lua_pop(L, swapped ? 1 : 2);
    return swapped;
}

static void visit_in_place(Walk *walk) {
    bool swapping = walk->swapping;
    walk->swapping = false;
    visit(walk);
    walk->swapping = swapping;
}

static void walk_table(Walk *walk) {
    lua_State *L = walk->L;
    /* Adding a key would upset lua_next, so swapped keys wait in a table above CURRENT. */
    lua_pushnil(L);
    const int moves = CURRENT + 1;
    lua_pushnil(L);
    while (lua_next(L, CURRENT)) {
        if (visit(walk)) {
            lua_pushvalue(L, -2);
            lua_insert(L, -2);
            lua_rawset(L, CURRENT);
        }
        if (lua_type(L, -1) < LUA_TTABLE) continue;
        lua_pushvalue(L, -1);
        if (!visit(walk)) continue;
        if (lua_isnil(L, moves)) {
            lua_newtable(L);
            lua_replace(L, moves);
        }
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, moves);
    }
    if (lua_isnil(L, moves)) return;
    for (lua_pushnil(L); lua_next(L, moves);) {
        lua_pushvalue(L, -2);
        lua_rawget(L, CURRENT);
        lua_rawset(L, CURRENT);
        lua_pushvalue(L, -1);
        lua_pushnil(L);
        lua_rawset(L, CURRENT);
    }
}

static void walk_function(Walk *walk) {
    lua_State *L = walk->L;
    for (int i = 1; lua_getupvalue(L, CURRENT, i); i++) {
        if (visit(walk)) lua_setupvalue(L, CURRENT, i);
    }
    if (lua_iscfunction(L, CURRENT)) return;
    lua_pushvalue(L, CURRENT);
    lua_rawseti(L, FUNCTIONS, ++walk->functions);
}

static void walk_userdata(Walk *walk) {
    for (int i = 1; lua_getiuservalue(walk->L, CURRENT, i) != LUA_TNONE; i++) {
        /* A body's link to its world mirrors one in C, so only the physics may change it. */
        if (lua_isuserdata(walk->L, -1)) {
            visit_in_place(walk);
        } else if (visit(walk)) {
            lua_setiuservalue(walk->L, CURRENT, i);
        }
    }
}

/* Locals count up from 1, and extra arguments down from -1. */
static void walk_locals(Walk *walk, lua_State *thread, const lua_Debug *frame, int step) {
    for (int i = step; lua_getlocal(thread, frame, i); i += step) {
        lua_xmove(thread, walk->L, 1);
        if (!visit(walk)) continue;
        lua_xmove(walk->L, thread, 1);
        lua_setlocal(thread, frame, i);
    }
}

static void walk_thread(Walk *walk) {
    lua_State *L = walk->L, *thread = lua_tothread(L, CURRENT);
    lua_Debug frame;
    if (lua_status(thread) > LUA_YIELD) return;
    if (!lua_checkstack(thread, 2)) luaL_error(L, "not enough memory");
    if (!lua_getstack(thread, 0, &frame) && lua_gettop(thread) > 0) {
        lua_pushvalue(thread, 1);
        lua_xmove(thread, L, 1);
        if (visit(walk)) {
            lua_xmove(L, thread, 1);
            lua_replace(thread, 1);
        }
    }
    for (int level = 0; lua_getstack(thread, level, &frame); level++) {
        lua_getinfo(thread, "f", &frame);
        lua_xmove(thread, L, 1);
        visit_in_place(walk); /* A running function cannot be swapped. */
        walk_locals(walk, thread, &frame, 1);
        walk_locals(walk, thread, &frame, -1);
    }
    lua_pushvalue(L, CURRENT);
    lua_rawseti(L, THREADS, ++walk->threads);
}

static int l_walk(lua_State *L) {
    lua_settop(L, SEEN);
    Walk walk = {.L = L, .swapping = lua_istable(L, SWAPS), .first = lua_isnil(L, SEEN)};
    if (walk.first) lua_pop(L, 1);
    while (lua_gettop(L) < THREADS) lua_newtable(L);
    lua_pushvalue(L, ROOTS);
    lua_rawseti(L, QUEUE, ++walk.queued);
    for (lua_Integer next = 1; next <= walk.queued; next++) {
        lua_settop(L, THREADS);
        int type = lua_rawgeti(L, QUEUE, next);
        if (lua_getmetatable(L, CURRENT) && visit(&walk)) lua_setmetatable(L, CURRENT);
        if (type == LUA_TTABLE) walk_table(&walk);
        if (type == LUA_TFUNCTION) walk_function(&walk);
        if (type == LUA_TUSERDATA) walk_userdata(&walk);
        if (type == LUA_TTHREAD) walk_thread(&walk);
    }
    lua_settop(L, THREADS);
    lua_remove(L, QUEUE);
    return 3;
}

static int l_stamp(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)script_stamp(L, 1));
    return 1;
}

static int l_copy_stamp(lua_State *L) {
    uint64_t stamp = script_stamp(L, 1);
    luaL_argcheck(L, stamp && script_stamp(L, 2), 2, "not stamped");
    *arena_stamp(script_of(L)->arena, lua_topointer(L, 2)) = stamp;
    return 0;
}

static int l_first_function(lua_State *L) {
    lua_State *thread = lua_tothread(L, 1);
    lua_Debug frame;
    if (lua_status(thread) != LUA_OK || lua_getstack(thread, 0, &frame)) return 0;
    if (lua_gettop(thread) == 0 || !lua_checkstack(thread, 1)) return 0;
    lua_pushvalue(thread, 1);
    lua_xmove(thread, L, 1);
    return 1;
}

void open_host_heap(lua_State *L) {
    static const luaL_Reg functions[] = {{"walk", l_walk},
                                         {"stamp", l_stamp},
                                         {"copy_stamp", l_copy_stamp},
                                         {"first_function", l_first_function},
                                         {0}};
    luaL_setfuncs(L, functions, 0);
}
