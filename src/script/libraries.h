/* The parts of the sandbox and of the host table that are written in C. Private to src/script.
 * Each function adds its part to the table on top of the stack. */
#pragma once

#include "script/script.h"

/* To the globals, in place of Lua's own. */
void open_order(lua_State *L);      /* pairs, table.sort */
void open_random(lua_State *L);     /* math.random, math.randomseed */
void open_coroutines(lua_State *L); /* coroutine.* */
void open_output(lua_State *L);     /* print, warn */

/* To the host table. */
void open_host_output(lua_State *L);
void open_host_source(lua_State *L);
void open_host_system(lua_State *L);
void open_host_heap(lua_State *L);
void open_host_tables(lua_State *L);

/* Pushes the value with which an error last left a wrapped coroutine, whose frames are in the
 * failure's traceback. */
void coroutines_push_last_error(lua_State *L);
