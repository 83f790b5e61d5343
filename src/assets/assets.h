/* The asset store: images, fonts, sounds and maps, decoded from the game's files. It owns them, and
 * keeps them outside the arena, so snapshots do not copy them.
 *
 * An AssetId is valid until the store is freed, so game state may hold one. An asset's `data` is
 * replaced when its files change, so a pointer to it is valid only until the next assets_refresh.
 *
 * Everything that a game can learn of an asset is in its `data`, which stays in memory. Bulk that
 * only affects what is shown, such as an image's pixels, may go in the cache: see cache.h. */
#pragma once

#include "assets/types.h"

/* Returns the asset with this type, name and variant, decoding it if it is not in the store yet. On
 * failure it returns 0, with an error that names the file. */
AssetId assets_load(Assets *assets, const AssetType *type, const char *name, uint32_t variant,
                    Error *error);

/* For `decode`: reads a file, and has the asset decoded again whenever it changes. The caller frees
 * `bytes`. An error names the file. */
bool asset_read(Assets *assets, Asset *asset, const char *name, Bytes *bytes, Error *error);

/* Its data at an earlier version if that is still kept, and otherwise its present data. */
void *asset_data_as_of(const Asset *asset, uint32_t version);

/* Decodes again each asset whose files have changed. One that fails keeps its old data. If the
 * folder is watched, it reads only the files that the latest save touched. */
void assets_refresh(Assets *assets);
void assets_free(Assets *assets);
