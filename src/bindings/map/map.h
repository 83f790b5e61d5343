/* rt.map: Tiled maps as a game sees them.
 *
 * A map's Lua value is an asset handle (bindings/asset.h), and holds none of the game's state. The
 * layers, objects and cells that its methods return are new tables at every call. So a game may
 * change them freely, and a reload merges them like any other table that a load has built. cells.h
 * says where the tiles that a game sets are kept. */
#pragma once

#include <lua.h>

/* Pushes the table rt.map. */
void open_map(lua_State *L);

/* Adds what lua/helpers/map.lua needs to the host table, which is on top of the stack. */
void open_host_map(lua_State *L);
