#include "assets/assets.h"

#include "assets/cache.h"
#include "core/hash.h"
#include "core/list.h"

#include <stdlib.h>
#include <string.h>

static void forget_files(Asset *asset) {
    for (size_t i = 0; i < asset->file_count; i++) free(asset->files[i].name);
    free(asset->files);
    asset->files = NULL;
    asset->file_count = 0;
}

static void destroy(Assets *assets, Asset *asset) {
    if (!asset) return;
    assets_evict(assets, asset);
    if (asset->data) asset->type->destroy(asset->data);
    for (int i = 0; i < KEPT_VERSIONS; i++) {
        if (asset->earlier[i]) asset->type->destroy(asset->earlier[i]);
    }
    forget_files(asset);
    free(asset->problem);
    free(asset->name);
    free(asset);
}

bool asset_read(Assets *assets, Asset *asset, const char *name, Bytes *bytes, Error *error) {
    char clean[PATH_SIZE]; /* As the watcher knows it. */
    Error cause;
    bool named = folder_clean_name(name, clean, &cause);
    bool read = folder_read(assets->folder, name, bytes, &cause) == READ_OK;
    AssetFile file = {strdup(named ? clean : name),
                      read ? hash_bytes(bytes->data, bytes->size) : 0};
    AssetFile *files =
        file.name ? realloc(asset->files, (asset->file_count + 1) * sizeof file) : NULL;
    if (!files) {
        free(file.name);
        bytes_free(bytes);
        return error_set(error, "%s: out of memory", name);
    }
    asset->files = files;
    files[asset->file_count++] = file;
    return read || error_set(error, "%s: %s", name, cause.message);
}

/* The slot of `by_name` that holds this asset, or the free one where it would go. */
static AssetId *find_slot(const Assets *assets, const AssetType *type, const char *name,
                          uint32_t variant) {
    for (uint64_t at = hash_bytes(name, strlen(name));; at++) {
        AssetId *slot = &assets->by_name[at % assets->slot_count];
        if (!*slot) return slot;
        const Asset *known = assets_at(assets, *slot);
        if (known->type == type && known->variant == variant && !strcmp(known->name, name))
            return slot;
    }
}

static void index_asset(Assets *assets, AssetId id) {
    const Asset *asset = assets_at(assets, id);
    *find_slot(assets, asset->type, asset->name, asset->variant) = id;
}

static bool make_room_for_one(Assets *assets) {
    Asset **all = list_grown(assets->all, assets->count, sizeof(Asset *));
    if (!all) return false;
    assets->all = all;
    size_t needed = 2 * ((size_t)assets->count + 1);
    if (needed <= assets->slot_count) return true;
    AssetId *slots = calloc(2 * needed, sizeof *slots);
    if (!slots) return false;
    free(assets->by_name);
    assets->by_name = slots;
    assets->slot_count = 2 * needed;
    for (AssetId id = 1; id <= assets->count; id++) index_asset(assets, id);
    return true;
}

AssetId assets_load(Assets *assets, const AssetType *type, const char *name, uint32_t variant,
                    Error *error) {
    char clean[PATH_SIZE];
    Error cause;
    if (!folder_clean_name(name, clean, &cause))
        return error_set(error, "%s: %s", name, cause.message);
    AssetId known = assets->count ? *find_slot(assets, type, clean, variant) : 0;
    if (known) return known;
    error_set(error, "%s: out of memory", name);
    Asset *asset = malloc(sizeof *asset);
    if (asset) *asset = (Asset){type, strdup(clean), variant, .version = 1};
    if (asset && asset->name) asset->data = type->decode(assets, asset, error);
    if (!asset || !asset->data || !make_room_for_one(assets)) {
        destroy(assets, asset);
        return 0;
    }
    assets->all[assets->count++] = asset;
    index_asset(assets, assets->count);
    return assets->count;
}

static bool has_changed(const Assets *assets, const Asset *asset) {
    const Folder *folder = assets->folder;
    for (size_t i = 0; i < asset->file_count; i++) {
        if (folder->was_saved && !folder->was_saved(folder->listener_context, asset->files[i].name))
            continue;
        Bytes bytes;
        Error ignored;
        bool read = folder_read(assets->folder, asset->files[i].name, &bytes, &ignored) == READ_OK;
        uint64_t hash = read ? hash_bytes(bytes.data, bytes.size) : 0;
        bytes_free(&bytes);
        if (hash != asset->files[i].hash) return true;
    }
    return false;
}

static void refresh(Assets *assets, Asset *asset) {
    /* An asset that failed is always tried again, since the fault may have been in another asset
     * that it loads. */
    if (!asset->problem && !has_changed(assets, asset)) return;
    Error error;
    forget_files(asset);
    void *data = asset->type->decode(assets, asset, &error);
    free(asset->problem);
    asset->problem = data ? NULL : strdup(error.message);
    if (!data) return;
    void *dropped = asset->data;
    if (asset->keeps_versions) {
        dropped = asset->earlier[asset->version % KEPT_VERSIONS];
        asset->earlier[asset->version % KEPT_VERSIONS] = asset->data;
    }
    if (dropped) asset->type->destroy(dropped);
    asset->data = data;
    asset->version++;
    asset->unreported = true;
}

void *asset_data_as_of(const Asset *asset, uint32_t version) {
    bool is_kept = version < asset->version && asset->version - version <= KEPT_VERSIONS;
    void *earlier = is_kept ? asset->earlier[version % KEPT_VERSIONS] : NULL;
    return earlier ? earlier : asset->data;
}

void assets_refresh(Assets *assets) {
    /* Assets made from several files, such as maps, go second: they may load others, which must be
     * up to date by then. */
    for (int pass = 0; pass < 2; pass++) {
        for (AssetId id = 1; id <= assets->count; id++) {
            Asset *asset = assets_at(assets, id);
            if ((asset->file_count > 1) == pass) refresh(assets, asset);
        }
    }
}

void assets_free(Assets *assets) {
    for (AssetId id = 1; id <= assets->count; id++) destroy(assets, assets_at(assets, id));
    free(assets->all);
    free(assets->by_name);
    *assets = (Assets){0};
}
