/* Cuts an outline into convex pieces, which are all that the physics takes. */
#pragma once

#include "core/vec2.h"

#include <stdbool.h>

#define CONVEX_MOST_CORNERS 16

typedef void ConvexSink(void *context, const Vec2 *corners, int count);

/* The outline may run either way round, and is overwritten. Slivers are left out. False if it
 * crosses itself. */
bool convex_split(Vec2 *outline, int count, ConvexSink *sink, void *context);
