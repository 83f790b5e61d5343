/* Paints text, from glyphs that the atlas keeps. Private to src/render. */
#pragma once

#include "render/sdl/target.h"
#include "render/text/fonts.h"

/* `record` is the command's. */
void paint_text(const Target *target, Fonts *fonts, const DrawCommand *command, const void *record);
