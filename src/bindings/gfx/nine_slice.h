/* rt.gfx.nine_slice: a picture that stretches to any size while its border keeps its shape. */
#pragma once

#include <lua.h>

/* Adds it to rt.gfx, which is on top of the stack. */
void open_gfx_nine_slice(lua_State *L);
