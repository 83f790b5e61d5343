/* Paints text, from glyphs that the atlas keeps. Private to src/render. */
#pragma once

#include "render/sdl/target.h"
#include "render/text/fonts.h"

/* `text` is the mark's. */
void paint_text(const Target *target, Fonts *fonts, const DrawCommand *command, const char *text);
