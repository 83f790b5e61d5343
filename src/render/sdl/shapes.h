/* Paints rectangles, circles, lines and polygons in software. Private to src/render/sdl. */
#pragma once

#include "render/sdl/target.h"

/* Each paints one command of the kind that it is named for. */
void paint_rect(const Target *target, const DrawCommand *command);
void paint_circle(const Target *target, const DrawCommand *command);
void paint_line(const Target *target, const DrawCommand *command);
void paint_box(const Target *target, const DrawCommand *command);

/* `points` is a path (see render/path.h) in the draw list's pixels. */
void paint_polygon(const Target *target, const Vec2 *points, size_t count, Color color);
