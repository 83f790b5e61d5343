/* Turns a draw list's text into quads from a glyph atlas, in the same way for every back end.
 *
 * Glyphs are rendered at the size at which they land on the output, so text is sharp under any
 * zoom. Text that is upright, or turned by quarters, also lands on whole pixels. */
#pragma once

#include "render/text/fonts.h"
#include "render/text/glyph_atlas.h"

#include "core/vec2.h"

/* All in output pixels. */
typedef struct TextPlacement {
    Vec2 origin;
    Vec2 right, down;     /* Where one of the text's units goes, along a line and across it. */
    double width, height; /* Of the output. What falls outside it is left out. */
    bool hard_edges;      /* Bitmap fonts are not smoothed, for pixel art. */
} TextPlacement;

/* `record` is the data of a text command, and `tint` its colour. */
void text_paint(GlyphAtlas *atlas, Fonts *fonts, const void *record, const TextPlacement *placement,
                Color tint);
