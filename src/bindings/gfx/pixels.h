/* rt.gfx.pixels: a picture whose pixels are game state, to be read and set one by one. */
#pragma once

#include <lua.h>

/* Adds it to rt.gfx, which is on top of the stack. */
void open_gfx_pixels(lua_State *L);
