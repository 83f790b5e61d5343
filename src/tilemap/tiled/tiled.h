/* Reads orthogonal maps as Tiled saves them, in XML or JSON, with the tilesets, templates and
 * images that they name. */
#pragma once

#include "tilemap/map.h"

#define MAP_LARGEST_SIDE 65536       /* Of a map or a chunk, in tiles. */
#define MAP_MOST_CELLS (8192 * 8192) /* In all layers together. */
#define MAP_FARTHEST_CELL 10000000   /* From 0, 0, in tiles. */
#define MAP_MOST_TILES 1000000       /* In all tilesets together. */
#define MAP_MOST_TILESETS 4096
#define MAP_MOST_MEBIBYTES 512  /* Once read. */
#define MAP_MOST_VALUES 4000000 /* In one file, other than cells. */
#define MAP_DEEPEST_GROUP 32
#define MAP_DEEPEST_NESTING 100 /* Of elements or brackets. */

/* Loads an image, with the colour `key` made clear unless that is NULL. An error names the file. */
typedef bool MapImageLoader(Assets *assets, const char *name, const Color *key, MapImage *image,
                            Error *error);

/* As an AssetType's `decode`. Free the result with map_free. */
Map *tiled_read(Assets *assets, Asset *asset, MapImageLoader *load_image, Error *error);
