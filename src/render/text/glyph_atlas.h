/* Packs glyphs' pictures into one texture, which a back end holds and draws from.
 *
 * Each renderer has an atlas of its own, and gives it a GlyphPainter. When the texture is full it
 * is emptied, and fills again with what is still being drawn. */
#pragma once

#include "render/text/face.h"

#define GLYPH_ATLAS_SIDE 1024

/* A region of the texture, and where it goes, in output pixels. */
typedef struct GlyphQuad {
    uint16_t region[4];      /* x, y, w, h */
    float x, y;              /* Where the region's top-left corner lands. */
    float right[2], down[2]; /* Its whole top edge and left edge, from there. */
    Color color;             /* Multiplies the texture's. */
    bool sharp;              /* It is to be sampled with the nearest filter, not the linear. */
} GlyphQuad;

typedef struct GlyphPainter {
    void *context;

    /* Sets a region of the texture. The rows have no padding, and alpha is straight. */
    void (*upload)(void *context, int x, int y, int w, int h, const Color *pixels);

    /* Paints every quad that is still waiting, since the texture is about to be overwritten. */
    void (*flush)(void *context);
    void (*draw)(void *context, const GlyphQuad *quad);
} GlyphPainter;

typedef enum GlyphLook { GLYPH_PLAIN, GLYPH_SILHOUETTE, GLYPH_HOLLOW } GlyphLook;

/* One picture of a glyph. */
typedef struct GlyphKey {
    uint64_t face; /* Its identity. */
    uint32_t glyph;
    uint16_t size, strike; /* Pixels to the em: of the picture, and of what it is made from. */
    uint16_t outline;      /* How far past the glyph a silhouette reaches, in quarter pixels. */
    uint8_t look;          /* GlyphLook */
    bool hard_edges;
} GlyphKey;

/* The region includes a transparent border of one pixel, so that filtering has nothing else to pick
 * up. It is empty for a glyph with no picture. */
typedef struct AtlasGlyph {
    uint16_t region[4];
    int left, top; /* Of the region, from the glyph's origin. */
    bool keeps_colors;
} AtlasGlyph;

typedef struct GlyphAtlas GlyphAtlas;

/* NULL if malloc fails. */
GlyphAtlas *glyph_atlas_create(GlyphPainter painter);
void glyph_atlas_destroy(GlyphAtlas *atlas);
const GlyphPainter *glyph_atlas_painter(const GlyphAtlas *atlas);

/* Renders and uploads the glyph if it is not there yet. The result is good until the next call. */
const AtlasGlyph *glyph_atlas_get(GlyphAtlas *atlas, Face *face, const GlyphKey *key);
