/* The limits on a Tiled map. Past one, loading fails with a message that names it. */
#pragma once

#define MAP_LARGEST_SIDE 65536       /* Of a map or a chunk, in tiles. */
#define MAP_MOST_CELLS (8192 * 8192) /* In all layers together. */
#define MAP_FARTHEST_CELL 10000000   /* From 0, 0, in tiles. */
#define MAP_MOST_TILES 1000000       /* In all tilesets together. */
#define MAP_MOST_TILESETS 4096
#define MAP_MOST_MEBIBYTES 512  /* Of memory, for the loaded map. */
#define MAP_MOST_VALUES 4000000 /* In one file, other than cells. */
#define MAP_DEEPEST_GROUP 32
#define MAP_DEEPEST_NESTING 100 /* Of elements or brackets. */
