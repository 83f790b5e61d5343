/* One TrueType or OpenType font: its measures, which hold at any size, and its glyphs. */
#pragma once

#include "assets/assets.h"

typedef struct Face Face;

/* A font in the game's folder. Its data is a Face. */
extern const AssetType font_asset;

/* NULL if it cannot be opened. */
Face *face_open(const char *path, int index);
void face_close(Face *face);

/* Tells it from other fonts, and from earlier versions of itself. */
uint64_t face_identity(const Face *face);
bool face_has(const Face *face, uint32_t code);

/* In ems. */
float face_advance(Face *face, uint32_t code);
float face_kerning(Face *face, uint32_t before, uint32_t code);

/* A glyph's picture, placed from its origin on the baseline. */
typedef struct GlyphBox {
    int left, top, width, height;
} GlyphBox;

/* Writes one byte a pixel, cut to `most` pixels a side. */
GlyphBox face_render(Face *face, uint32_t code, int size, uint8_t *coverage, int most);
