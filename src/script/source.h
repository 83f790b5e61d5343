/* Brings the game's files into Lua, as strings and as compiled scripts. */
#pragma once

#include <lua.h>

/* The text that script `name` had when it was last compiled, or NULL. It does not allocate. `name`
 * may be cut to "...tail", as Lua cuts long ones. */
const char *source_find(lua_State *L, const char *name, size_t name_length, size_t *size);
