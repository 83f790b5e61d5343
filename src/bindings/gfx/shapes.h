/* The shapes of rt.gfx. */
#pragma once

#include <lua.h>

/* Adds them to rt.gfx, which is on top of the stack. */
void open_gfx_shapes(lua_State *L);
