#include "render/sdl/atlas.h"

#include <stdlib.h>
#include <string.h>

#define SIDE 1024
#define SLOTS 8192

struct Atlas {
    Batch *batch;
    TexturePair textures;
    int shelf_x, shelf_y, shelf_height, count; /* It fills shelf by shelf. */
    AtlasEntry entries[SLOTS];
    uint32_t upload[(ATLAS_LARGEST_ENTRY + 2) * (ATLAS_LARGEST_ENTRY + 2)];
};

Atlas *atlas_create(Batch *batch) {
    Atlas *atlas = calloc(1, sizeof *atlas);
    if (atlas) atlas->batch = batch;
    return atlas;
}

void atlas_destroy(Atlas *atlas) {
    if (atlas) texture_pair_free(&atlas->textures);
    free(atlas);
}

static void empty(Atlas *atlas) {
    memset(atlas->entries, 0, sizeof atlas->entries);
    atlas->shelf_x = atlas->shelf_y = atlas->shelf_height = atlas->count = 0;
}

/* The slot that holds `key`, or the free one where it would go. */
static AtlasEntry *slot_of(Atlas *atlas, uint64_t key) {
    size_t slot = (size_t)(key * 0x9e3779b97f4a7c15 >> 40) % SLOTS;
    while (atlas->entries[slot].key && atlas->entries[slot].key != key) slot = (slot + 1) % SLOTS;
    return &atlas->entries[slot];
}

const AtlasEntry *atlas_find(Atlas *atlas, uint64_t key) {
    const Batch *batch = atlas->batch;
    SDL_Texture **texture = batch_choose(batch, &atlas->textures);
    if (!*texture) {
        *texture = SDL_CreateTexture(batch->sdl, SDL_PIXELFORMAT_ARGB8888, SDL_TEXTUREACCESS_STATIC,
                                     SIDE, SIDE);
        SDL_SetTextureScaleMode(*texture, SDL_ScaleModeNearest);
        empty(atlas); /* The new texture has none of the pictures. */
    }
    const AtlasEntry *entry = slot_of(atlas, key);
    return entry->key ? entry : NULL;
}

/* Puts a picture inside a clear border, so that filtering never picks up its neighbours. */
static void upload(Atlas *atlas, SDL_Texture *texture, SDL_Rect place, const uint8_t *coverage) {
    if (!texture) return;
    bool premultiplied = texture == atlas->textures.premultiplied;
    for (int y = -1, i = 0; y <= place.h; y++) {
        for (int x = -1; x <= place.w; x++) {
            bool inside = x >= 0 && x < place.w && y >= 0 && y < place.h;
            uint32_t alpha = inside ? coverage[y * place.w + x] : 0;
            atlas->upload[i++] = alpha << 24 | (premultiplied ? alpha * 0x010101 : 0xffffff);
        }
    }
    SDL_Rect outer = {place.x - 1, place.y - 1, place.w + 2, place.h + 2};
    SDL_UpdateTexture(texture, &outer, atlas->upload, outer.w * 4);
}

const AtlasEntry *atlas_add(Atlas *atlas, AtlasEntry entry, const uint8_t *coverage) {
    int width = entry.place.w + 2, height = entry.place.h + 2;
    if (atlas->shelf_x + width > SIDE) {
        atlas->shelf_y += atlas->shelf_height;
        atlas->shelf_x = atlas->shelf_height = 0;
    }
    if (atlas->shelf_y + height > SIDE || atlas->count == SLOTS / 2) empty(atlas);
    entry.place.x = atlas->shelf_x + 1;
    entry.place.y = atlas->shelf_y + 1;
    upload(atlas, atlas->textures.plain, entry.place, coverage);
    upload(atlas, atlas->textures.premultiplied, entry.place, coverage);
    atlas->shelf_x += width;
    atlas->shelf_height = SDL_max(atlas->shelf_height, height);
    atlas->count++;
    AtlasEntry *slot = slot_of(atlas, entry.key);
    *slot = entry;
    return slot;
}

void atlas_paint(Atlas *atlas, const AtlasEntry *entry, float x, float y, Color color) {
    Batch *batch = atlas->batch;
    SDL_Texture *texture = *batch_choose(batch, &atlas->textures);
    if (!texture) return;
    SDL_Rect from = entry->place;
    batch_prepare_copy(batch, texture, color);
    SDL_RenderCopyF(batch->sdl, texture, &from,
                    &(SDL_FRect){roundf(x + entry->left), roundf(y + entry->top), (float)from.w,
                                 (float)from.h});
}
