#include "render/sdl/text.h"

#include "render/sdl/sprites.h"
#include "render/text/paint.h"

#include <stdlib.h>
#include <string.h>

#define SIDE GLYPH_ATLAS_SIDE
#define TILE 64 /* A turned glyph is resampled in squares of this side. */

struct TextPainter {
    Fonts *fonts;
    Batch *batch;
    const Target *target; /* While a text is being painted. */
    GlyphAtlas *atlas;
    TexturePair textures;
    SDL_Texture *tile;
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

static SDL_Texture *create_texture(const TextPainter *painter, int side) {
    SDL_Texture *texture = SDL_CreateTexture(painter->batch->sdl, SDL_PIXELFORMAT_ARGB8888,
                                             SDL_TEXTUREACCESS_STATIC, side, side);
    if (texture) SDL_SetTextureScaleMode(texture, SDL_ScaleModeNearest);
    return texture;
}

static void draw_upright(TextPainter *painter, const GlyphQuad *quad) {
    SDL_Texture **texture = batch_choose(painter->batch, &painter->textures);
    if (!*texture) {
        *texture = create_texture(painter, SIDE);
        update(painter, *texture, (SDL_Rect){0, 0, SIDE, painter->used_rows});
    }
    if (!*texture) return;
    SDL_Rect from = {quad->region[0], quad->region[1], quad->region[2], quad->region[3]};
    SDL_FRect to = {roundf(quad->x), roundf(quad->y), quad->right[0], quad->down[1]};
    batch_prepare_copy(painter->batch, *texture, quad->color);
    SDL_RenderCopyF(painter->batch->sdl, *texture, &from, &to);
}

/* `u` and `v` are in texels of the quad's region. */
static Color sample(const TextPainter *painter, const GlyphQuad *quad, float u, float v) {
    int width = quad->region[2], height = quad->region[3];
    if (!(u >= 0 && v >= 0 && u < (float)width && v < (float)height)) return (Color){0};
    const Color *pixels = &painter->pixels[quad->region[1] * SIDE + quad->region[0]];
    if (quad->sharp) return pixels[(int)v * SIDE + (int)u];
    /* In 256ths of a texel, from the middle of the first. */
    int x = (int)(u * 256 + 0.5F) - 128, y = (int)(v * 256 + 0.5F) - 128;
    x = SDL_clamp(x, 0, (width - 1) * 256);
    y = SDL_clamp(y, 0, (height - 1) * 256);
    uint32_t r = 0, g = 0, b = 0, a = 0;
    for (int i = 0; i < 4; i++) {
        uint32_t weight = (i & 1 ? x % 256 : 256 - x % 256) * (i & 2 ? y % 256 : 256 - y % 256);
        if (weight == 0) continue;
        Color texel = pixels[(y / 256 + i / 2) * SIDE + x / 256 + i % 2];
        weight *= texel.a;
        r += weight * texel.r;
        g += weight * texel.g;
        b += weight * texel.b;
        a += weight;
    }
    if (a == 0) return (Color){0};
    return (Color){(uint8_t)(r / a), (uint8_t)(g / a), (uint8_t)(b / a), (uint8_t)(a >> 16)};
}

static void draw_tile(TextPainter *painter, const GlyphQuad *quad, SDL_Rect tile) {
    const float *right = quad->right, *down = quad->down;
    float area = right[0] * down[1] - right[1] * down[0];
    float to_u = (float)quad->region[2] / area, to_v = (float)quad->region[3] / area;
    Color pixels[TILE * TILE];
    for (int row = 0; row < tile.h; row++) {
        float y = (float)(tile.y + row) + 0.5F - quad->y;
        for (int column = 0; column < tile.w; column++) {
            float x = (float)(tile.x + column) + 0.5F - quad->x;
            pixels[row * TILE + column] = sample(painter, quad, (x * down[1] - y * down[0]) * to_u,
                                                 (y * right[0] - x * right[1]) * to_v);
        }
    }
    SDL_Rect from = {0, 0, tile.w, tile.h};
    texture_update(painter->tile, from, pixels, TILE, painter->batch->blend == BLEND_MULTIPLY);
    batch_prepare_copy(painter->batch, painter->tile, quad->color);
    SDL_RenderCopy(painter->batch->sdl, painter->tile, &from, &tile);
}

/* The pixels from 0 to `size` that a quad covers along one axis. */
static void find_extent(float start, float a, float b, float size, int *first, int *end) {
    *first = (int)clamp(start + fminf(a, 0) + fminf(b, 0), 0, size);
    *end = (int)ceilf(clamp(start + fmaxf(a, 0) + fmaxf(b, 0), 0, size));
}

/* SDL would round a turned picture's corner and angle, which makes the letters of a word wobble. */
static void draw_turned(TextPainter *painter, const GlyphQuad *quad) {
    if (!painter->tile) painter->tile = create_texture(painter, TILE);
    int left, right, top, bottom;
    find_extent(quad->x, quad->right[0], quad->down[0], painter->target->width, &left, &right);
    find_extent(quad->y, quad->right[1], quad->down[1], painter->target->height, &top, &bottom);
    for (int y = top; painter->tile && y < bottom; y += TILE) {
        for (int x = left; x < right; x += TILE) {
            SDL_Rect tile = {x, y, SDL_min(right - x, TILE), SDL_min(bottom - y, TILE)};
            draw_tile(painter, quad, tile);
        }
    }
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
    if (painter->tile) SDL_DestroyTexture(painter->tile);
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
