#include "render/sdl/text.h"

#include "render/sdl/turned.h"
#include "render/text/paint.h"

#include <stdlib.h>
#include <string.h>

#define SIDE GLYPH_ATLAS_SIDE

struct TextPainter {
    Fonts *fonts;
    Batch *batch;
    const Target *target; /* While a text is being painted. */
    GlyphAtlas *atlas;
    TexturePair textures;
    int used_rows;
    Color pixels[SIDE * SIDE]; /* A copy of the atlas, since a texture cannot be read. */
};

static void update(TextPainter *painter, SDL_Texture *texture, SDL_Rect area) {
    if (!texture) return;
    texture_update(texture, area, &painter->pixels[area.y * SIDE + area.x], SIDE,
                   texture == painter->textures.premultiplied);
}

static void upload(void *context, int x, int y, int w, int h, const Color *pixels) {
    TextPainter *painter = context;
    for (ptrdiff_t row = 0; row < h; row++)
        memcpy(&painter->pixels[(y + row) * SIDE + x], pixels + row * w, (size_t)w * sizeof(Color));
    painter->used_rows = SDL_max(painter->used_rows, y + h);
    update(painter, painter->textures.plain, (SDL_Rect){x, y, w, h});
    update(painter, painter->textures.premultiplied, (SDL_Rect){x, y, w, h});
}

/* SDL itself paints what is waiting before it changes a texture. */
static void flush(void *context) {
    (void)context;
}

static SDL_Texture *create_texture(const TextPainter *painter) {
    SDL_Texture *texture = SDL_CreateTexture(painter->batch->sdl, SDL_PIXELFORMAT_ARGB8888,
                                             SDL_TEXTUREACCESS_STATIC, SIDE, SIDE);
    if (texture) SDL_SetTextureScaleMode(texture, SDL_ScaleModeNearest);
    return texture;
}

static void draw_upright(TextPainter *painter, const GlyphQuad *quad) {
    SDL_Texture **texture = batch_choose(painter->batch, &painter->textures);
    if (!*texture) {
        *texture = create_texture(painter);
        update(painter, *texture, (SDL_Rect){0, 0, SIDE, painter->used_rows});
    }
    if (!*texture) return;
    SDL_Rect from = {quad->region[0], quad->region[1], quad->region[2], quad->region[3]};
    SDL_FRect to = {roundf(quad->x), roundf(quad->y), quad->right[0], quad->down[1]};
    batch_prepare_copy(painter->batch, *texture, quad->color);
    SDL_RenderCopyF(painter->batch->sdl, *texture, &from, &to);
}

static void draw_turned(TextPainter *painter, const GlyphQuad *quad) {
    const uint16_t *region = quad->region;
    TurnedPicture picture = {&painter->pixels[region[1] * SIDE + region[0]],
                             SIDE,
                             region[2],
                             region[3],
                             {quad->x, quad->y},
                             {quad->right[0], quad->right[1]},
                             {quad->down[0], quad->down[1]},
                             .sharp = quad->sharp,
                             .tint = quad->color};
    paint_turned(painter->target, &picture);
}

static void draw(void *context, const GlyphQuad *quad) {
    /* SDL enlarges without filtering, which is quick, and shows little from large pictures. */
    bool upright = quad->right[1] == 0 && quad->down[0] == 0 &&
                   quad->right[0] >= (float)quad->region[2] &&
                   quad->down[1] >= (float)quad->region[3];
    (upright ? draw_upright : draw_turned)(context, quad);
}

TextPainter *text_painter_create(Fonts *fonts, Batch *batch) {
    TextPainter *painter = calloc(1, sizeof *painter);
    if (painter) painter->atlas = glyph_atlas_create((GlyphPainter){painter, upload, flush, draw});
    if (!painter || !painter->atlas) {
        free(painter);
        return NULL;
    }
    painter->fonts = fonts;
    painter->batch = batch;
    return painter;
}

void text_painter_destroy(TextPainter *painter) {
    if (!painter) return;
    texture_pair_free(&painter->textures);
    glyph_atlas_destroy(painter->atlas);
    free(painter);
}

void paint_text(const Target *target, TextPainter *painter, const DrawCommand *command,
                const void *record) {
    TextPlacement placement = {
        vec2_scale((Vec2){command->x, command->y}, target->scale),
        vec2_scale((Vec2){command->right[0], command->right[1]}, target->scale),
        vec2_scale((Vec2){command->down[0], command->down[1]}, target->scale),
        target->width,
        target->height,
        target->hard_edges};
    painter->target = target;
    text_paint(painter->atlas, painter->fonts, record, &placement, command->color);
}
