/* The Lua value of a map, and the argument checks that its methods share. */
#pragma once

#include "tilemap/map.h"

#include <lua.h>

/* The name of the maps' metatable in the registry. */
#define MAP_META "rt.Map"

/* Returns the map that is argument 1, or raises an error. The asset store owns the map, and may
 * replace it once the current script_run has returned. Of a map that is a table (cells.h), it
 * returns the base. */
Map *check_map(lua_State *L, const char *where);

/* Calls a function that lua/helpers/map.lua has handed over, with the `count` values on top of the
 * stack, and leaves one result in their place. */
void call_map_helper(lua_State *L, const char *name, int count);

/* host.map_hand_over. */
int l_map_hand_over(lua_State *L);

/* Returns the first layer that has this name, or NULL. */
const MapLayer *find_layer(const Map *map, const char *name);

/* Returns the layer name at `index`, or NULL if that argument is nil or absent. Raises an error
 * that suggests the nearest name if the map has no such layer. */
const char *check_layer_name(lua_State *L, int index, const char *where, const Map *map);

/* Whether the layer, or a group that contains it, has this name. A NULL name matches any layer. */
bool layer_is_within(const MapLayer *layer, const char *name);

/* Returns the TILE_FLIP flags for the fields of the table at `index`. */
uint32_t check_flips(lua_State *L, int index, const char *where);

/* Returns the optional x and y at `index` and after it, which are 0 by default. */
Vec2 optional_position(lua_State *L, int index, const char *where);
