/* world:draw, which paints a world's bodies, parts and joints in their own colours. */
#pragma once

#include <lua.h>

int l_world_draw(lua_State *L);
