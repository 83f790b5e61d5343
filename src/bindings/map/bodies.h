/* The method that gives a physics world the solid parts of a map.
 *
 * tilemap/colliders.h works out the shapes. This file makes a static body of each by calling
 * world:box, world:circle or world:polygon, as a game would. */
#pragma once

#include <lua.h>

/* map:add_to. If a body cannot be made, it removes those made so far and raises an error. Of a
 * map that can be changed it adds only the objects, and lua/helpers/map_walls.lua does the tiles.
 */
int l_map_add_to(lua_State *L);

/* host.map_extent and host.map_walls, which lua/host.meta.lua describes. */
int l_map_extent(lua_State *L);
int l_map_walls(lua_State *L);
