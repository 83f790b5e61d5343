#include "render/text/glyph_image.h"

#include <math.h>
#include <stdlib.h>

/* Far beyond any real glyph. It bounds what a damaged font can make us allocate. */
#define LARGEST_SIDE 4096

GlyphImage glyph_image_create(int left, int top, int width, int height) {
    if (width <= 0 || height <= 0 || width > LARGEST_SIDE || height > LARGEST_SIDE)
        return (GlyphImage){0};
    size_t area = (size_t)width * (size_t)height;
    Color *pixels = calloc(area, sizeof *pixels);
    if (!pixels) return (GlyphImage){0};
    for (size_t i = 0; i < area; i++) pixels[i] = (Color){255, 255, 255, 0};
    return (GlyphImage){left, top, width, height, pixels, false};
}

static void replace(GlyphImage *image, GlyphImage with) {
    free(image->pixels);
    *image = with;
}

static uint8_t to_byte(float value) {
    return (uint8_t)lroundf(fminf(value, 255));
}

/* The mean colour of a square whose top left is at x, y. Beyond the picture all is transparent. */
static Color mean_of(const GlyphImage *image, float x, float y, float side) {
    float r = 0, g = 0, b = 0, a = 0;
    for (int row = (int)fmaxf(y, 0); row < image->height && (float)row < y + side; row++) {
        float tall = fminf((float)row + 1, y + side) - fmaxf((float)row, y);
        for (int at = (int)fmaxf(x, 0); at < image->width && (float)at < x + side; at++) {
            Color pixel = image->pixels[row * image->width + at];
            float wide = fminf((float)at + 1, x + side) - fmaxf((float)at, x);
            float weight = wide * tall * (float)pixel.a;
            r += weight * (float)pixel.r;
            g += weight * (float)pixel.g;
            b += weight * (float)pixel.b;
            a += weight;
        }
    }
    if (a <= 0) return (Color){255, 255, 255, 0};
    return (Color){to_byte(r / a), to_byte(g / a), to_byte(b / a), to_byte(a / (side * side))};
}

void glyph_image_scale(GlyphImage *image, float factor, GlyphFilter filter) {
    if (!image->pixels || factor == 1) return;
    /* A square of one pixel, wherever it lies, is a bilinear sample. */
    float side = filter == FILTER_NEAREST ? 1 : fmaxf(1 / factor, filter == FILTER_LINEAR ? 1 : 0);
    float blur = filter == FILTER_LINEAR && factor > 1 ? 0.5F : 0;
    int left = (int)floorf(((float)image->left - blur) * factor);
    int top = (int)floorf(((float)image->top - blur) * factor);
    int right = (int)ceilf(((float)(image->left + image->width) + blur) * factor);
    int bottom = (int)ceilf(((float)(image->top + image->height) + blur) * factor);
    GlyphImage scaled = glyph_image_create(left, top, right - left, bottom - top);
    for (int y = 0; y < scaled.height; y++) {
        for (int x = 0; x < scaled.width; x++) {
            float u = ((float)(left + x) + 0.5F) / factor - (float)image->left;
            float v = ((float)(top + y) + 0.5F) / factor - (float)image->top;
            scaled.pixels[y * scaled.width + x] =
                filter == FILTER_NEAREST ? mean_of(image, floorf(u), floorf(v), 1)
                                         : mean_of(image, u - side / 2, v - side / 2, side);
        }
    }
    scaled.keeps_colors = image->keeps_colors;
    replace(image, scaled);
}

static int alpha_at(const GlyphImage *image, int x, int y) {
    bool inside = x >= 0 && x < image->width && y >= 0 && y < image->height;
    return inside ? image->pixels[y * image->width + x].a : 0;
}

/* A pixel that the glyph covers by a share c has the glyph's edge about c - 0.5 from its middle. So
 * the outline reaches `radius` beyond that. */
static void stamp_disc(GlyphImage *outline, int x, int y, int reach, float radius, float covered) {
    /* A very faint pixel is noise or a soft edge, and must not grow a solid disc. */
    float most = fminf(covered * 4, 1);
    for (int dy = -reach; dy <= reach; dy++) {
        Color *row = outline->pixels + (ptrdiff_t)(y + dy) * outline->width + x;
        for (int dx = -reach; dx <= reach; dx++) {
            if (row[dx].a == 255) continue;
            float share = fminf(radius + covered - sqrtf((float)(dx * dx + dy * dy)), most);
            if (share * 255 > (float)row[dx].a) row[dx].a = to_byte(share * 255);
        }
    }
}

void glyph_image_outline(GlyphImage *image, float radius, bool hollow, bool hard_edges) {
    if (!image->pixels) return;
    int reach = (int)ceilf(radius);
    GlyphImage outline = glyph_image_create(image->left - reach, image->top - reach,
                                            image->width + 2 * reach, image->height + 2 * reach);
    for (int y = 0; outline.pixels && y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            int alpha = alpha_at(image, x, y);
            int around = alpha_at(image, x - 1, y) & alpha_at(image, x + 1, y) &
                         alpha_at(image, x, y - 1) & alpha_at(image, x, y + 1);
            /* Only the glyph's edge needs discs. */
            if (alpha) {
                stamp_disc(&outline, x + reach, y + reach, around == 255 ? 0 : reach, radius,
                           (float)alpha / 255);
            }
        }
    }
    for (int y = 0; outline.pixels && y < outline.height; y++) {
        for (int x = 0; x < outline.width; x++) {
            uint8_t *alpha = &outline.pixels[y * outline.width + x].a;
            int inner = hollow ? alpha_at(image, x - reach, y - reach) : 0;
            if (hard_edges) *alpha = *alpha < 128 ? 0 : 255;
            *alpha = *alpha > inner ? (uint8_t)(*alpha - inner) : 0;
        }
    }
    replace(image, outline);
}
