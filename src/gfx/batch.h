/* Gathers quads, in output pixels, into few calls of SDL, and keeps the atlas of small pictures
 * (discs and glyphs) that they show. Private to src/gfx. */
#pragma once

#include "base/color.h"

#include <SDL.h>

#define ATLAS_SIDE 1024
#define SPRITE_LARGEST 400 /* The longest side that the atlas takes. */

typedef struct Batch Batch;

/* A white picture in the atlas. It is good until the next one is added. */
typedef struct Sprite {
    uint64_t key;
    SDL_Rect place;
    float left, top; /* Of the picture, from the point at which it is drawn. */
    float advance;   /* Of a glyph. */
} Sprite;

/* NULL, with SDL's error set, on failure. */
Batch *batch_create(SDL_Renderer *renderer);
void batch_destroy(Batch *batch);
void batch_flush(Batch *batch);

/* True without a graphics card, where corners snap to whole pixels. */
bool batch_is_software(const Batch *batch);

void batch_rect(Batch *batch, float left, float top, float right, float bottom, Color color);

/* Any convex quad. It fades to clear from its first two corners to its last two, if asked. */
void batch_quad(Batch *batch, const SDL_FPoint corners[static 4], Color color, bool fade);
void batch_sprite(Batch *batch, const Sprite *sprite, float x, float y, float scale, Color color);

/* NULL if the atlas does not hold it. A key is never 0. */
const Sprite *batch_find_sprite(const Batch *batch, uint64_t key);

/* Adds `coverage`, one byte a pixel, of the size of `sprite.place`. A full atlas is emptied. */
const Sprite *batch_add_sprite(Batch *batch, Sprite sprite, const uint8_t *coverage);
