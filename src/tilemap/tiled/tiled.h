/* Reads orthogonal maps as Tiled saves them, in XML or JSON, with the tilesets, templates and
 * images that they name. */
#pragma once

#include "tilemap/map.h"
#include "tilemap/tiled/limits.h"

/* Reads the map `asset->name`, for an AssetType's `decode`. Free the result with map_free. On
 * failure it returns NULL, with an error that names the file and the part at fault. */
Map *tiled_read(Assets *assets, Asset *asset, MapImageLoader *load_image, Error *error);
