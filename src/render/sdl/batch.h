/* Hands rectangles and textures to SDL's software renderer, which queues them, and keeps the blend
 * that they are painted with. Coordinates are output pixels. Private to src/render/sdl. */
#pragma once

#include "render/draw_list.h"

#include <SDL.h>

/* Multiplying needs colours that are scaled by their alpha, and the other blends need them plain.
 * So whatever is a texture has one for each, made when it is first needed. */
typedef struct TexturePair {
    SDL_Texture *plain, *premultiplied;
} TexturePair;

#define BATCH_SCRATCH_SIDE 64

typedef struct Batch {
    SDL_Renderer *sdl;
    Blend blend;
    SDL_Texture *scratch;
} Batch;

void batch_init(Batch *batch, SDL_Renderer *sdl);
void batch_free(Batch *batch);
void batch_set_blend(Batch *batch, Blend blend);

/* A small texture to fill and copy at once. NULL if there is no memory for it. */
SDL_Texture *batch_scratch(Batch *batch);

/* The one of the pair that the blend needs. */
static inline SDL_Texture **batch_choose(const Batch *batch, TexturePair *pair) {
    return batch->blend == BLEND_MULTIPLY ? &pair->premultiplied : &pair->plain;
}

void texture_pair_free(TexturePair *pair);

/* Sets an area of a texture whose format is ARGB8888, for which SDL has its quickest paths.
 * `stride` is the distance between rows of `pixels`, in pixels. */
void texture_update(SDL_Texture *texture, SDL_Rect area, const Color *pixels, int stride,
                    bool premultiply);

void batch_rect(Batch *batch, float left, float top, float right, float bottom, Color color);

/* Gives `texture` the blend and a tint, for SDL_RenderCopy. */
void batch_prepare_copy(Batch *batch, SDL_Texture *texture, Color color);
