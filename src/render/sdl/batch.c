#include "render/sdl/batch.h"

static const SDL_BlendMode modes[] = {[BLEND_ALPHA] = SDL_BLENDMODE_BLEND,
                                      [BLEND_ADD] = SDL_BLENDMODE_ADD,
                                      [BLEND_MULTIPLY] = SDL_BLENDMODE_MUL};

void batch_init(Batch *batch, SDL_Renderer *sdl) {
    SDL_RendererInfo info;
    batch->sdl = sdl;
    batch->software = SDL_GetRendererInfo(sdl, &info) == 0 && info.flags & SDL_RENDERER_SOFTWARE;
    batch->blend = BLEND_ALPHA;
    batch->texture = NULL;
    batch->quad_count = 0;
    SDL_SetRenderDrawBlendMode(sdl, modes[batch->blend]);
    static const int two_triangles[] = {0, 1, 2, 0, 2, 3};
    for (int i = 0; i < MOST_QUADS * 6; i++) batch->indices[i] = i / 6 * 4 + two_triangles[i % 6];
}

void batch_flush(Batch *batch) {
    if (batch->quad_count == 0) return;
    if (batch->texture) SDL_SetTextureBlendMode(batch->texture, modes[batch->blend]);
    SDL_RenderGeometry(batch->sdl, batch->texture, batch->vertices, batch->quad_count * 4,
                       batch->indices, batch->quad_count * 6);
    batch->quad_count = 0;
}

void batch_set_blend(Batch *batch, Blend blend) {
    if (blend == batch->blend) return;
    batch_flush(batch);
    batch->blend = blend;
    SDL_SetRenderDrawBlendMode(batch->sdl, modes[blend]);
}

void batch_drop(Batch *batch, TexturePair *pair) {
    batch_flush(batch);
    if (pair->plain) SDL_DestroyTexture(pair->plain);
    if (pair->premultiplied) SDL_DestroyTexture(pair->premultiplied);
    *pair = (TexturePair){0};
}

static SDL_Color shade_of(const Batch *batch, Color color) {
    if (batch->blend != BLEND_MULTIPLY) return (SDL_Color){color.r, color.g, color.b, color.a};
    return (SDL_Color){(Uint8)(color.r * color.a / 255), (Uint8)(color.g * color.a / 255),
                       (Uint8)(color.b * color.a / 255), color.a};
}

static SDL_Vertex *add_quad(Batch *batch, SDL_Texture *texture) {
    if (batch->quad_count == MOST_QUADS || batch->texture != texture) batch_flush(batch);
    batch->texture = texture;
    return &batch->vertices[(size_t)batch->quad_count++ * 4];
}

void batch_quad(Batch *batch, const SDL_FPoint corners[static 4], Color color, bool fade) {
    SDL_Vertex *vertices = add_quad(batch, NULL);
    SDL_Color solid = shade_of(batch, color);
    SDL_Color far = fade ? shade_of(batch, (Color){color.r, color.g, color.b, 0}) : solid;
    for (int i = 0; i < 4; i++) vertices[i] = (SDL_Vertex){corners[i], i < 2 ? solid : far, {0, 0}};
}

void batch_rect(Batch *batch, float left, float top, float right, float bottom, Color color) {
    if (left >= right || top >= bottom) return;
    if (batch->software) {
        SDL_Color shade = shade_of(batch, color);
        batch_flush(batch);
        SDL_SetRenderDrawColor(batch->sdl, shade.r, shade.g, shade.b, shade.a);
        SDL_RenderFillRectF(batch->sdl, &(SDL_FRect){left, top, right - left, bottom - top});
        return;
    }
    SDL_FPoint corners[] = {{left, top}, {right, top}, {right, bottom}, {left, bottom}};
    batch_quad(batch, corners, color, false);
}

void batch_textured_quad(Batch *batch, SDL_Texture *texture, const SDL_FPoint corners[static 4],
                         SDL_FRect source, Color color) {
    float right = source.x + source.w, bottom = source.y + source.h;
    SDL_Color shade = shade_of(batch, color);
    SDL_Vertex *vertices = add_quad(batch, texture);
    vertices[0] = (SDL_Vertex){corners[0], shade, {source.x, source.y}};
    vertices[1] = (SDL_Vertex){corners[1], shade, {right, source.y}};
    vertices[2] = (SDL_Vertex){corners[2], shade, {right, bottom}};
    vertices[3] = (SDL_Vertex){corners[3], shade, {source.x, bottom}};
}

void batch_prepare_copy(Batch *batch, SDL_Texture *texture, Color color) {
    SDL_Color shade = shade_of(batch, color);
    batch_flush(batch);
    SDL_SetTextureBlendMode(texture, modes[batch->blend]);
    SDL_SetTextureColorMod(texture, shade.r, shade.g, shade.b);
    SDL_SetTextureAlphaMod(texture, shade.a);
}
