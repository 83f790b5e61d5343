/* Turns rectangles, circles and lines into quads. Private to src/gfx. */
#pragma once

#include "gfx/target.h"

void paint_rect(const Target *target, const Mark *mark);
void paint_circle(const Target *target, const Mark *mark);
void paint_line(const Target *target, const Mark *mark);
