#include "gfx/batch.h"

#include <stdlib.h>
#include <string.h>

#define MOST_QUADS 4096
#define SPRITE_SLOTS 8192
#define WHITE_SIDE 4

struct Batch {
    SDL_Renderer *renderer;
    SDL_Texture *atlas;
    bool software, textured;
    int quad_count;
    SDL_Vertex vertices[MOST_QUADS * 4];
    int indices[MOST_QUADS * 6];

    /* The atlas fills shelf by shelf. */
    int shelf_x, shelf_y, shelf_height, sprite_count;
    Sprite sprites[SPRITE_SLOTS];
    uint32_t upload[(SPRITE_LARGEST + 2) * (SPRITE_LARGEST + 2)];
};

/* Places a picture inside a clear border, so that filtering never picks up its neighbours. */
static SDL_Rect place(Batch *batch, int width, int height, const uint8_t *coverage) {
    SDL_Rect outer = {batch->shelf_x, batch->shelf_y, width + 2, height + 2};
    for (int y = -1, i = 0; y <= height; y++) {
        for (int x = -1; x <= width; x++) {
            bool inside = x >= 0 && x < width && y >= 0 && y < height;
            batch->upload[i++] = (inside ? (uint32_t)coverage[y * width + x] << 24 : 0) | 0xffffff;
        }
    }
    SDL_UpdateTexture(batch->atlas, &outer, batch->upload, outer.w * 4);
    batch->shelf_x += outer.w;
    batch->shelf_height = SDL_max(batch->shelf_height, outer.h);
    return (SDL_Rect){outer.x + 1, outer.y + 1, width, height};
}

/* Leaves only a white block in the corner, which lets plain shapes join a batch of sprites. */
static void empty_atlas(Batch *batch) {
    batch_flush(batch);
    memset(batch->sprites, 0, sizeof batch->sprites);
    batch->shelf_x = batch->shelf_y = batch->shelf_height = batch->sprite_count = 0;
    uint8_t white[WHITE_SIDE * WHITE_SIDE];
    memset(white, 255, sizeof white);
    place(batch, WHITE_SIDE, WHITE_SIDE, white);
}

Batch *batch_create(SDL_Renderer *renderer) {
    Batch *batch = calloc(1, sizeof *batch);
    if (!batch) {
        SDL_OutOfMemory();
        return NULL;
    }
    batch->renderer = renderer;
    batch->atlas = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_ARGB8888, SDL_TEXTUREACCESS_STATIC,
                                     ATLAS_SIDE, ATLAS_SIDE);
    if (!batch->atlas) {
        free(batch);
        return NULL;
    }
    SDL_RendererInfo info;
    batch->software =
        SDL_GetRendererInfo(renderer, &info) == 0 && info.flags & SDL_RENDERER_SOFTWARE;
    SDL_SetTextureBlendMode(batch->atlas, SDL_BLENDMODE_BLEND);
    SDL_SetTextureScaleMode(batch->atlas,
                            batch->software ? SDL_ScaleModeNearest : SDL_ScaleModeLinear);
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
    static const int two_triangles[] = {0, 1, 2, 0, 2, 3};
    for (int i = 0; i < MOST_QUADS * 6; i++) batch->indices[i] = i / 6 * 4 + two_triangles[i % 6];
    empty_atlas(batch);
    return batch;
}

void batch_destroy(Batch *batch) {
    if (!batch) return;
    SDL_DestroyTexture(batch->atlas);
    free(batch);
}

bool batch_is_software(const Batch *batch) {
    return batch->software;
}

void batch_flush(Batch *batch) {
    if (batch->quad_count == 0) return;
    SDL_RenderGeometry(batch->renderer, batch->textured ? batch->atlas : NULL, batch->vertices,
                       batch->quad_count * 4, batch->indices, batch->quad_count * 6);
    batch->quad_count = 0;
}

static SDL_Vertex *add_quad(Batch *batch, bool textured) {
    if (batch->quad_count == MOST_QUADS || batch->textured != textured) batch_flush(batch);
    batch->textured = textured;
    return &batch->vertices[(size_t)batch->quad_count++ * 4];
}

void batch_quad(Batch *batch, const SDL_FPoint corners[static 4], Color color, bool fade) {
    /* Filling is cheaper without a texture, but not worth a call of its own for a small shape. */
    float area = (corners[2].x - corners[0].x) * (corners[2].y - corners[0].y);
    bool textured = batch->textured && batch->quad_count && !batch->software && area < 4096;
    SDL_Vertex *vertices = add_quad(batch, textured);
    const float white = (1 + WHITE_SIDE / 2.0F) / ATLAS_SIDE;
    for (int i = 0; i < 4; i++) {
        SDL_Color shade = {color.r, color.g, color.b, fade && i >= 2 ? 0 : color.a};
        vertices[i] = (SDL_Vertex){corners[i], shade, {white, white}};
    }
}

void batch_rect(Batch *batch, float left, float top, float right, float bottom, Color color) {
    if (left >= right || top >= bottom) return;
    SDL_FPoint corners[] = {{left, top}, {right, top}, {right, bottom}, {left, bottom}};
    batch_quad(batch, corners, color, false);
}

void batch_sprite(Batch *batch, const Sprite *sprite, float x, float y, float scale, Color color) {
    SDL_Rect from = sprite->place;
    float left = x + sprite->left * scale, top = y + sprite->top * scale;
    if (batch->software) {
        /* SDL truncates each corner and texture coordinate, which would stretch the picture. */
        batch_flush(batch);
        SDL_SetTextureColorMod(batch->atlas, color.r, color.g, color.b);
        SDL_SetTextureAlphaMod(batch->atlas, color.a);
        SDL_FRect to = {roundf(left), roundf(top), (float)from.w * scale, (float)from.h * scale};
        SDL_RenderCopyF(batch->renderer, batch->atlas, &from, &to);
        return;
    }
    float right = left + (float)from.w * scale, bottom = top + (float)from.h * scale;
    float u1 = (float)from.x / ATLAS_SIDE, u2 = (float)(from.x + from.w) / ATLAS_SIDE;
    float v1 = (float)from.y / ATLAS_SIDE, v2 = (float)(from.y + from.h) / ATLAS_SIDE;
    SDL_Color shade = {color.r, color.g, color.b, color.a};
    SDL_Vertex *vertices = add_quad(batch, true);
    vertices[0] = (SDL_Vertex){{left, top}, shade, {u1, v1}};
    vertices[1] = (SDL_Vertex){{right, top}, shade, {u2, v1}};
    vertices[2] = (SDL_Vertex){{right, bottom}, shade, {u2, v2}};
    vertices[3] = (SDL_Vertex){{left, bottom}, shade, {u1, v2}};
}

/* The slot that holds `key`, or the free one where it would go. */
static size_t slot_of(const Batch *batch, uint64_t key) {
    size_t slot = (size_t)(key * 0x9e3779b97f4a7c15 >> 40) % SPRITE_SLOTS;
    while (batch->sprites[slot].key && batch->sprites[slot].key != key)
        slot = (slot + 1) % SPRITE_SLOTS;
    return slot;
}

const Sprite *batch_find_sprite(const Batch *batch, uint64_t key) {
    const Sprite *sprite = &batch->sprites[slot_of(batch, key)];
    return sprite->key ? sprite : NULL;
}

const Sprite *batch_add_sprite(Batch *batch, Sprite sprite, const uint8_t *coverage) {
    int width = sprite.place.w, height = sprite.place.h;
    if (batch->shelf_x + width + 2 > ATLAS_SIDE) {
        batch->shelf_y += batch->shelf_height;
        batch->shelf_x = batch->shelf_height = 0;
    }
    if (batch->shelf_y + height + 2 > ATLAS_SIDE || batch->sprite_count == SPRITE_SLOTS / 2) {
        empty_atlas(batch);
    }
    sprite.place = place(batch, width, height, coverage);
    batch->sprite_count++;
    Sprite *slot = &batch->sprites[slot_of(batch, sprite.key)];
    *slot = sprite;
    return slot;
}
