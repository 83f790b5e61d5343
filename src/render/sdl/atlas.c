#include "render/sdl/atlas.h"

#include <stdlib.h>
#include <string.h>

#define SIDE 1024
#define SLOTS 8192

struct Atlas {
    Batch *batch;
    TexturePair textures;
    int shelf_x, shelf_y, shelf_height, count; /* It fills shelf by shelf. */
    Sprite sprites[SLOTS];
    uint32_t upload[(SPRITE_LARGEST + 2) * (SPRITE_LARGEST + 2)];
};

Atlas *atlas_create(Batch *batch) {
    Atlas *atlas = calloc(1, sizeof *atlas);
    if (atlas) atlas->batch = batch;
    return atlas;
}

void atlas_destroy(Atlas *atlas) {
    if (atlas) batch_drop(atlas->batch, &atlas->textures);
    free(atlas);
}

static void empty(Atlas *atlas) {
    batch_flush(atlas->batch);
    memset(atlas->sprites, 0, sizeof atlas->sprites);
    atlas->shelf_x = atlas->shelf_y = atlas->shelf_height = atlas->count = 0;
}

/* The slot that holds `key`, or the free one where it would go. */
static Sprite *slot_of(Atlas *atlas, uint64_t key) {
    size_t slot = (size_t)(key * 0x9e3779b97f4a7c15 >> 40) % SLOTS;
    while (atlas->sprites[slot].key && atlas->sprites[slot].key != key) slot = (slot + 1) % SLOTS;
    return &atlas->sprites[slot];
}

const Sprite *atlas_find(Atlas *atlas, uint64_t key) {
    const Batch *batch = atlas->batch;
    SDL_Texture **texture = batch_choose(batch, &atlas->textures);
    if (!*texture) {
        *texture = SDL_CreateTexture(batch->sdl, SDL_PIXELFORMAT_ARGB8888, SDL_TEXTUREACCESS_STATIC,
                                     SIDE, SIDE);
        SDL_SetTextureScaleMode(*texture,
                                batch->software ? SDL_ScaleModeNearest : SDL_ScaleModeLinear);
        empty(atlas); /* The new texture has none of the pictures. */
    }
    const Sprite *sprite = slot_of(atlas, key);
    return sprite->key ? sprite : NULL;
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

const Sprite *atlas_add(Atlas *atlas, Sprite sprite, const uint8_t *coverage) {
    int width = sprite.place.w + 2, height = sprite.place.h + 2;
    if (atlas->shelf_x + width > SIDE) {
        atlas->shelf_y += atlas->shelf_height;
        atlas->shelf_x = atlas->shelf_height = 0;
    }
    if (atlas->shelf_y + height > SIDE || atlas->count == SLOTS / 2) empty(atlas);
    sprite.place.x = atlas->shelf_x + 1;
    sprite.place.y = atlas->shelf_y + 1;
    upload(atlas, atlas->textures.plain, sprite.place, coverage);
    upload(atlas, atlas->textures.premultiplied, sprite.place, coverage);
    atlas->shelf_x += width;
    atlas->shelf_height = SDL_max(atlas->shelf_height, height);
    atlas->count++;
    Sprite *slot = slot_of(atlas, sprite.key);
    *slot = sprite;
    return slot;
}

void atlas_paint(Atlas *atlas, const Sprite *sprite, float x, float y, float scale, Color color) {
    Batch *batch = atlas->batch;
    SDL_Texture *texture = *batch_choose(batch, &atlas->textures);
    if (!texture) return;
    SDL_Rect from = sprite->place;
    float left = x + sprite->left * scale, top = y + sprite->top * scale;
    float width = (float)from.w * scale, height = (float)from.h * scale;
    if (batch->software) {
        batch_prepare_copy(batch, texture, color);
        SDL_RenderCopyF(batch->sdl, texture, &from,
                        &(SDL_FRect){roundf(left), roundf(top), width, height});
        return;
    }
    SDL_FPoint corners[] = {
        {left, top}, {left + width, top}, {left + width, top + height}, {left, top + height}};
    SDL_FRect source = {(float)from.x / SIDE, (float)from.y / SIDE, (float)from.w / SIDE,
                        (float)from.h / SIDE};
    batch_textured_quad(batch, texture, corners, source, color);
}
