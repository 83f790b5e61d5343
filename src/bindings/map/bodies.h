/* The method that gives a physics world the solid parts of a map.
 *
 * tilemap/colliders.h works out the shapes. This file makes a static body of each by calling
 * world:box, world:circle or world:polygon, as a game would.
 *
 * The `data` of a tile's body has these fields for lua/helpers/map_walls.lua:
 *
 *   map     the map
 *   _x, _y  where the map was added, unless that is 0
 *   _kind   a hash that is equal for bodies that may be merged */
#pragma once

#include <lua.h>

/* map:add_to. If a body cannot be made, it removes those made so far and raises an error. */
int l_map_add_to(lua_State *L);

/* host.map_walls and host.map_cell_walls, which lua/host.meta.lua describes. */
int l_map_walls(lua_State *L);
int l_map_cell_walls(lua_State *L);
