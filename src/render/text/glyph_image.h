/* The picture of one glyph, and the changes that are made to it before it goes in an atlas.
 *
 * A function that runs out of memory leaves the picture empty, so that the glyph is not drawn. */
#pragma once

#include "core/color.h"

typedef struct GlyphImage {
    int left, top; /* Of the picture, from the glyph's origin on the baseline. y points down. */
    int width, height;
    Color *pixels; /* From malloc, or NULL if it is empty. White, unless the font has colours. */
    bool keeps_colors; /* It is an emoji, which the text's colour must not tint. */
} GlyphImage;

/* Transparent white. */
GlyphImage glyph_image_create(int left, int top, int width, int height);

typedef enum GlyphFilter {
    FILTER_NEAREST,
    FILTER_AREA,  /* Enlarged pixels stay square, and only their edges are smoothed. */
    FILTER_LINEAR /* As FILTER_AREA when shrinking. */
} GlyphFilter;

/* Scales it about the glyph's origin. */
void glyph_image_scale(GlyphImage *image, float factor, GlyphFilter filter);

/* Makes it a white silhouette that reaches `radius` pixels further, which may be 0. A `hollow` one
 * leaves out the glyph itself. */
void glyph_image_outline(GlyphImage *image, float radius, bool hollow, bool hard_edges);
