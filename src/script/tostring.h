/* tostring and string.format that give the same text in every run, on every system.
 *
 * Lua names a table or a function by its address, which differs from run to run. Here an object is
 * given a serial number when it is first named, and keeps it. Ticks count in the RunState, so their
 * names repeat in a replay. Drawing has a count of its own, because how often it runs depends on
 * the frame rate; an object that only drawing has named gets a new name when a tick first asks. */
#pragma once

#include <lua.h>
#include <stddef.h>

/* As luaL_tolstring. */
const char *script_tolstring(lua_State *L, int index, size_t *size);

/* Replaces tostring and string.format in the globals. Adds `object_names` and `set_namer` to the
 * host table, which is on top of the stack. */
void open_tostring(lua_State *L);
