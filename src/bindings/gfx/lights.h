/* rt.gfx.lights: an ambient colour, and lights whose shadows are cast by a world's bodies. */
#pragma once

#include <lua.h>

/* Adds it to rt.gfx, which is on top of the stack. */
void open_gfx_lights(lua_State *L);
