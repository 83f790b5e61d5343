/* One texture of small white pictures: discs and rings. Private to src/render. */
#pragma once

#include "render/sdl/batch.h"

#define SPRITE_LARGEST 400 /* The longest side that the atlas takes. */

typedef struct Atlas Atlas;

/* A picture in the atlas. It is good until the next one is added. */
typedef struct Sprite {
    uint64_t key;
    SDL_Rect place;
    float left, top; /* Of the picture, from the point at which it is drawn. */
} Sprite;

/* `batch` must outlive it. NULL if malloc fails. */
Atlas *atlas_create(Batch *batch);
void atlas_destroy(Atlas *atlas);

/* NULL if the atlas does not hold it. A key is never 0. */
const Sprite *atlas_find(Atlas *atlas, uint64_t key);

/* Adds `coverage`, one byte a pixel, of the size of `sprite.place`. A full atlas is emptied. */
const Sprite *atlas_add(Atlas *atlas, Sprite sprite, const uint8_t *coverage);
void atlas_paint(Atlas *atlas, const Sprite *sprite, float x, float y, float scale, Color color);
