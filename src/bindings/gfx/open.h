/* What bindings.c needs of this folder, which implements rt.gfx. */
#pragma once

#include <lua.h>

/* Pushes the table rt.gfx. */
void open_gfx(lua_State *L);

/* Adds the drawing functions that the runtime's own Lua uses to the host table, which is on top of
 * the stack. */
void open_host_gfx(lua_State *L);
