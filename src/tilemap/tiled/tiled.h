/* Reads maps as Tiled saves them, in XML or JSON, with the tilesets, templates and
 * images that they name. */
#pragma once

#include "tilemap/map.h"
#include "tilemap/tiled/limits.h"

/* Reads the map `asset->name`, for an AssetType's `decode`. Free the result with map_free. On
 * failure it returns NULL, with an error that names the file and the part at fault.
 *
 * If `description` is not NULL, it is read in place of the file. It is Tiled's JSON, in which a
 * tile layer may have no data and a tileset no first id. */
Map *tiled_read(Assets *assets, Asset *asset, const char *description, MapImageLoader *load_image,
                Error *error);

/* Whether the file is a world. For one of those, tiled_read fills in only the result's `world`. */
bool tiled_is_world(const char *name);
