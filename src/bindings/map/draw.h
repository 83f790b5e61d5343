/* The methods that draw a map. They add sprites to the frame's draw list, and visit only the cells
 * that the camera can see, so their cost does not grow with the size of the map. */
#pragma once

#include <lua.h>

/* map:draw and map:draw_tile. */
int l_map_draw(lua_State *L);
int l_map_draw_tile(lua_State *L);
