/* Where a map's cells are, in each of Tiled's orientations. Positions are in pixels, and leave out
 * the offset of any layer. Odd sizes are rounded as Tiled rounds them. */
#pragma once

#include "tilemap/map.h"

#define CELL_MOST_CORNERS 6

/* The box around one cell. */
MapBox map_cell_bounds(const Map *map, int column, int row);

/* The box around all of the map's columns and rows. */
MapBox map_bounds(const Map *map);

/* Writes the corners of a cell, in turn, and returns their number. Some may coincide. */
int map_cell_outline(const Map *map, int column, int row, Vec2 corners[CELL_MOST_CORNERS]);

/* The cell that holds a point. It may be outside the map. */
CellPlace map_cell_at(const Map *map, Vec2 point);

/* A range that has at least every cell that overlaps the rectangle from `low` to `high`. */
CellRange map_cells_within(const Map *map, Vec2 low, Vec2 high);

/* Whether Tiled stores the map's objects in coordinates that run along a slanted grid. */
bool map_is_slanted(const Map *map);

/* Turns a vector in such coordinates into pixels. The map's `isometric_origin` is not added. */
Vec2 map_project(const Map *map, Vec2 vector);

/* Where to draw `tile`, which is the tile of `cell`. `shift` is the layer's offset. */
MapBox map_cell_box(const Map *map, const MapTile *tile, uint32_t cell, int column, int row,
                    Vec2 shift);

/* How far the image of `cell`, whose tile is `tile`, reaches out of the box around its cell. */
double map_cell_overhang(const Map *map, const MapTile *tile, uint32_t cell);
