/* Convex decomposition: cuts a polygon into convex pieces, since the physics has no concave shapes.
 */
#pragma once

#include "core/vec2.h"

#include <stdbool.h>

#define CONVEX_MOST_CORNERS 16

typedef void ConvexSink(void *context, const Vec2 *corners, int count);

/* Calls `sink` with each piece. The outline may wind either way, and is overwritten. Pieces with
 * almost no area are left out. False if the outline crosses itself. */
bool convex_split(Vec2 *outline, int count, ConvexSink *sink, void *context);
