/* Assembles `rt`, the table through which a game uses the runtime.
 *
 * Each part of `rt` has its own file or folder here, and an `open_` function that bindings.c calls.
 * None of them may include this header. The parts that are written in Lua are added afterwards by
 * lua/main.lua. */
#pragma once

#include <lua.h>

/* Prepares a new Lua state so that lua/main.lua can load a game. It builds the standard library,
 * `rt`, and the host table, which holds the C functions that only the runtime's own Lua may use.
 * Call it within script_run. */
void bindings_open(lua_State *L);
