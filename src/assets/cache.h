/* Keeps the bulk of decoded assets, such as images' pixels, within a budget.
 *
 * When the budget is passed, what has gone unused the longest is evicted, and its owner decodes it
 * again when it is next needed. What was drawn in this frame or the last is never evicted, so a
 * scene that needs more than the budget gets it. Nor is the last good version of a file that no
 * longer decodes. Ids, versions and `data` are untouched, so no game can tell.
 *
 * An asset that has been drawn counts twice, since a renderer holds a texture of it. A renderer
 * deletes the textures of `evicted` assets whenever `assets->evictions` has grown. */
#pragma once

#include "assets/types.h"

#define DEFAULT_CACHE_BUDGET ((size_t)128 << 20)

/* Makes `bytes`, from malloc, the asset's `cached` in place of any that it had, and takes them
 * over. Other assets may be evicted. */
void assets_cache(Assets *assets, Asset *asset, void *bytes, size_t size);

void assets_evict(Assets *assets, Asset *asset);

/* Evicts all that may be evicted, whatever the budget. False if there was nothing. */
bool assets_evict_unused(Assets *assets);

/* A renderer calls this once for each frame that it paints, before it uses any asset. */
void assets_begin_frame(Assets *assets);

/* A renderer calls this for each asset that it draws. */
static inline void assets_use(Assets *assets, AssetId id) {
    Asset *asset = assets_at(assets, id);
    if (!asset->drawn) assets->cache_size += asset->cached_size;
    asset->drawn = true;
    asset->used_frame = assets->frame;
}
