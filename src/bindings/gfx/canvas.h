/* rt.gfx.canvas: a picture off the screen, which the game draws into. */
#pragma once

#include <lua.h>

/* Adds it to rt.gfx, which is on top of the stack. */
void open_gfx_canvas(lua_State *L);
