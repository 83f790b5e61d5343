#include "assets/cache.h"

#include "core/assert.h"

#include <stdlib.h>

static size_t cost_of(const Asset *asset) {
    return asset->cached_size * (asset->drawn ? 2 : 1);
}

static bool is_in_use(const Assets *assets, const Asset *asset) {
    return asset->drawn && asset->used_frame + 1 >= assets->frame;
}

static bool may_evict(const Assets *assets, const Asset *asset) {
    return asset->cached && !asset->problem && !is_in_use(assets, asset);
}

void assets_evict(Assets *assets, Asset *asset) {
    if (!asset->cached) return;
    ASSERT(assets->cache_size >= cost_of(asset));
    assets->cache_size -= cost_of(asset);
    assets->evictions++;
    free(asset->cached);
    asset->cached = NULL;
    asset->cached_size = 0;
    asset->drawn = false;
    asset->evicted = true;
}

bool assets_evict_unused(Assets *assets) {
    uint64_t before = assets->evictions;
    for (AssetId id = 1; id <= assets->count; id++) {
        if (may_evict(assets, assets_at(assets, id))) assets_evict(assets, assets_at(assets, id));
    }
    return assets->evictions != before;
}

static int by_last_use(const void *a, const void *b) {
    uint64_t first = (*(Asset *const *)a)->used_frame, second = (*(Asset *const *)b)->used_frame;
    return (first > second) - (first < second);
}

/* Makes room for `incoming` more bytes. It frees a little extra, so that it need not sort again for
 * each small asset that follows. */
static void trim(Assets *assets, size_t incoming) {
    size_t budget = assets->cache_budget ? assets->cache_budget : DEFAULT_CACHE_BUDGET;
    if (assets->cache_size + incoming <= budget || assets->count == 0) return;
    Asset **candidates = malloc(assets->count * sizeof(Asset *));
    if (!candidates) return;
    size_t count = 0, goal = budget - budget / 16;
    for (AssetId id = 1; id <= assets->count; id++) {
        if (may_evict(assets, assets_at(assets, id))) candidates[count++] = assets_at(assets, id);
    }
    qsort(candidates, count, sizeof(Asset *), by_last_use);
    for (size_t i = 0; i < count && assets->cache_size + incoming > goal; i++)
        assets_evict(assets, candidates[i]);
    free(candidates);
}

void assets_cache(Assets *assets, Asset *asset, void *bytes, size_t size) {
    bool in_use = is_in_use(assets, asset);
    assets_evict(assets, asset);
    trim(assets, size);
    asset->cached = bytes;
    asset->cached_size = size;
    asset->used_frame = assets->frame;
    asset->drawn = in_use;
    asset->evicted = false;
    assets->cache_size += cost_of(asset);
}

void assets_begin_frame(Assets *assets) {
    assets->frame++;
    trim(assets, 0);
}
