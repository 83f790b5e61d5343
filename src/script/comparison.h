/* host.compare: matches two recordings, and presents to Lua the objects that differ.
 *
 * A pair of matched objects with the same entries is "settled". Lua gets no nodes for those.
 * Wherever the new load refers to one, Lua is shown the game's own object in its place.
 *
 * An edit to one value may change a field in a great many tables. Past the first few, those that
 * the game has left alone count as settled too, and are given their new values here. */
#pragma once

#include <lua.h>

/* Adds `compare` to the host table, which is on top of the stack. */
void open_host_comparison(lua_State *L);
