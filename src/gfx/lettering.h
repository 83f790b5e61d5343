/* Paints text, from glyphs that the atlas keeps. Private to src/gfx. */
#pragma once

#include "gfx/fonts.h"
#include "gfx/target.h"

/* `text` is the mark's. */
void paint_text(const Target *target, Fonts *fonts, const Mark *mark, const char *text);
