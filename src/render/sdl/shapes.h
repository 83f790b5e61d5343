/* Turns rectangles, circles and lines into quads. Private to src/render. */
#pragma once

#include "render/sdl/target.h"

void paint_rect(const Target *target, const DrawCommand *command);
void paint_circle(const Target *target, const DrawCommand *command);
void paint_line(const Target *target, const DrawCommand *command);
