/* The cells of a map, with the changes that the game has made to them.
 *
 * They are in a Lua table (lua/helpers/map_changes.lua), so that snapshots and reloads treat them
 * as any other state. A map from rt.map.new or map:copy is such a table. A loaded map has one in
 * ENVIRONMENT_MAPS, once it has been changed. Its fields are:
 *
 *   _base     the handle of the map that gives it its grid, layers and tilesets
 *   _filled   by layer name: a string with every cell of the layer, row by row, as uint32_t
 *   _changed  by layer name: a table of cells by cell_key, which overrides the rest
 *
 * Every function here takes the map from argument 1. */
#pragma once

#include "tilemap/map.h"

#include <lua.h>

/* Reads the cells of one layer. */
typedef struct LayerCells {
    lua_State *L;
    const Map *map;
    const MapLayer *layer;
    int changed;        /* The stack index of its table of changes, or 0 for none. */
    const char *filled; /* NULL if the cells are those of the base. */
} LayerCells;

/* Pushes the table that holds the map's changes, or else nil, and returns false. */
bool push_map_state(lua_State *L);

/* Pushes some values, which must stay on the stack for as long as the result is used. */
LayerCells push_layer_cells(lua_State *L, const Map *map, const MapLayer *layer);

/* A CellReader for a LayerCells. An edit may have left an id that the tilesets no longer have. */
uint32_t read_layer_cell(const void *cells, int column, int row);

/* Returns the first tile layer with the name at `index`, or raises an error. */
const MapLayer *check_tile_layer(lua_State *L, int index, const char *where, const Map *map);

int l_map_get_tile(lua_State *L);
int l_map_set_tile(lua_State *L);
int l_map_tile_at(lua_State *L);
int l_map_cell_at(lua_State *L);
int l_map_cell_center(lua_State *L);

/* host.map_fill, which lua/host.meta.lua describes. */
int l_map_fill(lua_State *L);
