/* What rt.gfx does before and after each call of rt.draw. Both run within script_run, with the
 * host's draw list set. */
#pragma once

#include <lua.h>

void gfx_begin_frame(lua_State *L);

/* Raises an error if the game has left a transform pushed or a canvas attached. */
void gfx_end_frame(lua_State *L);
