/* How a reload compares Lua values. Only src/script includes this. */
#pragma once

#include <lua.h>
#include <stdbool.h>
#include <stdint.h>

/* A hash of the value at `index`: by content for a string or a number, else by address. */
uint64_t script_hash_value(lua_State *L, int index);

/* Raw equality, except that NaN equals NaN, and that 1 is not 1.0: they print differently. */
bool script_identical(lua_State *L, int a, int b);
