/* Gathers quads, in output pixels, into few calls of SDL. Private to src/render. */
#pragma once

#include "render/draw_list.h"

#include <SDL.h>

#define MOST_QUADS 4096

/* Multiplying needs colours that are scaled by their alpha, and the other blends need them plain;
 * so whatever is a texture has one for each, made when it is first needed. */
typedef struct TexturePair {
    SDL_Texture *plain, *premultiplied;
} TexturePair;

typedef struct Batch {
    SDL_Renderer *sdl;
    bool software; /* There is no graphics card, and corners snap to whole pixels. */
    Blend blend;
    SDL_Texture *texture;
    int quad_count;
    SDL_Vertex vertices[MOST_QUADS * 4];
    int indices[MOST_QUADS * 6];
} Batch;

void batch_init(Batch *batch, SDL_Renderer *sdl);
void batch_flush(Batch *batch);
void batch_set_blend(Batch *batch, Blend blend);

/* The one of the pair that the blend needs. */
static inline SDL_Texture **batch_choose(const Batch *batch, TexturePair *pair) {
    return batch->blend == BLEND_MULTIPLY ? &pair->premultiplied : &pair->plain;
}

/* Flushes, and destroys both. */
void batch_drop(Batch *batch, TexturePair *pair);

void batch_rect(Batch *batch, float left, float top, float right, float bottom, Color color);

/* Any convex quad. It fades to clear from its first two corners to its last two, if asked. */
void batch_quad(Batch *batch, const SDL_FPoint corners[static 4], Color color, bool fade);

/* `corners` go round from the top left of `source`, which is in shares of the texture's size. */
void batch_textured_quad(Batch *batch, SDL_Texture *texture, const SDL_FPoint corners[static 4],
                         SDL_FRect source, Color color);

/* Makes `texture` ready for SDL_RenderCopy. The software renderer needs that in place of quads,
 * whose corners and texture coordinates it truncates. */
void batch_prepare_copy(Batch *batch, SDL_Texture *texture, Color color);
