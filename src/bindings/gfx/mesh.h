/* rt.gfx.mesh: triangles with colours and texture coordinates. */
#pragma once

#include <lua.h>

/* Adds it to rt.gfx, which is on top of the stack. */
void open_gfx_mesh(lua_State *L);
