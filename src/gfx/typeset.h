/* Lays text out in lines, and paints it. Private to src/gfx. */
#pragma once

#include "gfx/fonts.h"
#include "gfx/shapes.h"

/* `text` is the mark's. */
void paint_text(const Target *target, Fonts *fonts, const Mark *mark, const char *text);

/* The height of the text once it is wrapped, in canvas pixels. */
float typeset_height(const Target *target, Fonts *fonts, const char *text, size_t length,
                     TextStyle style);
