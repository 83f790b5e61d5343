/* Fills polygons. Private to src/render. */
#pragma once

#include "render/sdl/target.h"

/* `points` are in canvas pixels, and may be concave or cross: what they wind around is filled. */
void paint_polygon(const Target *target, const Vec2 *points, int count, Color color);
