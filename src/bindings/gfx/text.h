/* rt.gfx.text, rt.gfx.measure and rt.gfx.font. */
#pragma once

#include <lua.h>

/* Adds them to rt.gfx, which is on top of the stack. */
void open_gfx_text(lua_State *L);
