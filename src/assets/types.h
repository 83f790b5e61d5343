/* The structures of the asset store, which assets.h and cache.h both work on. */
#pragma once

#include "assets/folder.h"
#include "core/assert.h"

typedef uint32_t AssetId; /* From 1. */

typedef struct Assets Assets;
typedef struct Asset Asset;

typedef struct AssetType {
    /* Decodes `asset->name`, reading it and any other file with asset_read. It may load other
     * assets. Returns NULL on failure, with an error that names the file at fault. */
    void *(*decode)(Assets *assets, Asset *asset, Error *error);
    void (*destroy)(void *data);
} AssetType;

typedef struct AssetFile {
    char *name;
    uint64_t hash; /* Of its content; 0 if it could not be read. */
} AssetFile;

#define KEPT_VERSIONS 8

struct Asset {
    const AssetType *type;
    char *name;
    uint32_t variant; /* For the type's own use, such as a colour key. */
    void *data;
    uint32_t version; /* From 1. It grows each time `data` is replaced. */
    /* Set once the game has built things from it. A reload then needs the last few versions to see
     * what has changed, and they are kept in `earlier`, a ring. */
    bool keeps_versions;
    void *earlier[KEPT_VERSIONS];
    AssetFile *files; /* The files that the last attempt to decode it read. */
    size_t file_count;
    char *problem;   /* Why its files no longer decode, so that `data` is stale; or NULL. */
    bool unreported; /* It was replaced, and the author has not been told. */

    /* These belong to cache.c. */
    void *cached; /* NULL if it has none, or it was evicted. */
    size_t cached_size;
    uint64_t used_frame; /* When it was last cached or drawn. */
    bool drawn;          /* Since it was cached. A renderer then holds a copy. */
    bool evicted;
};

/* Set `folder`, and leave the rest zero. */
struct Assets {
    const Folder *folder;
    Asset **all;
    AssetId count;
    AssetId *by_name; /* A hash table with linear probing, at most half full. 0 is a free slot. */
    size_t slot_count;

    size_t cache_budget; /* In bytes. 0 means DEFAULT_CACHE_BUDGET. */
    size_t cache_size;
    uint64_t frame;     /* Counts painted frames. */
    uint64_t evictions; /* Grows when an asset is evicted. */
};

static inline Asset *assets_at(const Assets *assets, AssetId id) {
    ASSERT(id >= 1 && id <= assets->count);
    return assets->all[id - 1];
}
