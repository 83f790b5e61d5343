/* The Lua functions that src/script writes in C. Only src/script includes this.
 *
 * Some replace parts of Lua's standard library. The others go in the "host" table, which only the
 * runtime's own Lua can reach. Each function here adds its part to the table on top of the stack.
 */
#pragma once

#include "script/state.h"

/* To the globals, in place of Lua's own. */
void open_order(lua_State *L);       /* pairs, table.sort */
void open_random(lua_State *L);      /* math.random, math.randomseed */
void open_coroutines(lua_State *L);  /* coroutine.* */
void open_output(lua_State *L);      /* print, warn */
void open_string_pack(lua_State *L); /* string.pack, unpack, packsize */

/* To the host table. */
void open_host_output(lua_State *L);
void open_host_source(lua_State *L);
void open_host_system(lua_State *L);
void open_host_heap(lua_State *L);
void open_host_tables(lua_State *L);

/* Pushes the last error value that came out of a coroutine.wrap function. The frames of that
 * coroutine are already in the failure's traceback. */
void coroutines_push_last_error(lua_State *L);
