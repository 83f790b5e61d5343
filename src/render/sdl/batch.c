#include "render/sdl/batch.h"

#include "render/image.h"

static const SDL_BlendMode modes[] = {[BLEND_ALPHA] = SDL_BLENDMODE_BLEND,
                                      [BLEND_ADD] = SDL_BLENDMODE_ADD,
                                      [BLEND_MULTIPLY] = SDL_BLENDMODE_MUL};

void batch_init(Batch *batch, SDL_Renderer *sdl) {
    *batch = (Batch){sdl, .blend = BLEND_ALPHA};
    SDL_SetRenderDrawBlendMode(sdl, modes[batch->blend]);
}

void batch_free(Batch *batch) {
    if (batch->scratch) SDL_DestroyTexture(batch->scratch);
}

SDL_Texture *batch_scratch(Batch *batch) {
    if (!batch->scratch) {
        batch->scratch =
            SDL_CreateTexture(batch->sdl, SDL_PIXELFORMAT_ARGB8888, SDL_TEXTUREACCESS_STATIC,
                              BATCH_SCRATCH_SIDE, BATCH_SCRATCH_SIDE);
    }
    return batch->scratch;
}

void batch_set_blend(Batch *batch, Blend blend) {
    if (blend == batch->blend) return;
    batch->blend = blend;
    SDL_SetRenderDrawBlendMode(batch->sdl, modes[blend]);
}

void texture_pair_free(TexturePair *pair) {
    if (pair->plain) SDL_DestroyTexture(pair->plain);
    if (pair->premultiplied) SDL_DestroyTexture(pair->premultiplied);
    *pair = (TexturePair){0};
}

void texture_update(SDL_Texture *texture, SDL_Rect area, const Color *pixels, int stride,
                    bool premultiply) {
    uint32_t converted[IMAGE_LARGEST_SIDE];
    int rows_at_once = IMAGE_LARGEST_SIDE / area.w;
    for (int top = 0; top < area.h; top += rows_at_once) {
        SDL_Rect band = {area.x, area.y + top, area.w, SDL_min(rows_at_once, area.h - top)};
        uint32_t *to = converted;
        for (ptrdiff_t y = top; y < top + band.h; y++) {
            const Color *row = pixels + y * stride;
            for (int x = 0; x < area.w; x++) {
                uint32_t r = row[x].r, g = row[x].g, b = row[x].b, a = row[x].a;
                if (premultiply) r = r * a / 255, g = g * a / 255, b = b * a / 255;
                *to++ = a << 24 | r << 16 | g << 8 | b;
            }
        }
        SDL_UpdateTexture(texture, &band, converted, area.w * 4);
    }
}

static SDL_Color shade_of(const Batch *batch, Color color) {
    if (batch->blend != BLEND_MULTIPLY) return (SDL_Color){color.r, color.g, color.b, color.a};
    return (SDL_Color){(Uint8)(color.r * color.a / 255), (Uint8)(color.g * color.a / 255),
                       (Uint8)(color.b * color.a / 255), color.a};
}

void batch_rect(Batch *batch, float left, float top, float right, float bottom, Color color) {
    if (left >= right || top >= bottom) return;
    SDL_Color shade = shade_of(batch, color);
    SDL_SetRenderDrawColor(batch->sdl, shade.r, shade.g, shade.b, shade.a);
    SDL_RenderFillRectF(batch->sdl, &(SDL_FRect){left, top, right - left, bottom - top});
}

void batch_prepare_copy(Batch *batch, SDL_Texture *texture, Color color) {
    SDL_Color shade = shade_of(batch, color);
    SDL_SetTextureBlendMode(texture, modes[batch->blend]);
    SDL_SetTextureColorMod(texture, shade.r, shade.g, shade.b);
    SDL_SetTextureAlphaMod(texture, shade.a);
}
