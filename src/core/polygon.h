/* Checks the outline of a polygon, and cuts it into convex pieces.
 *
 * Lengths are in pixels. An outline may run either way round. It may repeat a point, have points
 * along a straight edge, and touch itself, but it must not cross itself. Nothing here allocates,
 * and the time taken grows with the square of the number of points. */
#pragma once

#include "core/vec2.h"

#include <stdint.h>

#define POLYGON_SPLIT_LIMIT 2000
#define POLYGON_MOST_PIECE_CORNERS 32
/* A polygon that is nowhere this wide has no area. */
#define POLYGON_THINNEST 1e-4

typedef enum PolygonFault { POLYGON_SOUND, POLYGON_FLAT, POLYGON_CROSSED } PolygonFault;

/* Receives one convex piece, whose corners run clockwise on the screen. Bit i of `cuts` is set if
 * the edge from corner i to the next lies inside the polygon, against another piece. */
typedef void PolygonSink(void *context, const Vec2 *corners, int count, uint32_t cuts);

/* Gives `sink` pieces of at most `most_corners` corners, which cover the polygon exactly once.
 * There are fewer pieces than points, and a convex polygon with few enough corners is one piece.
 * If the polygon has a fault, `sink` is not called. */
PolygonFault polygon_split(const Vec2 *points, int count, int most_corners, PolygonSink *sink,
                           void *context);

/* What `polygon_split` would return. */
PolygonFault polygon_fault(const Vec2 *points, int count);

/* Removes the points that stand out from the line through their neighbours by no more than
 * `tolerance`, and returns how many are left. */
int polygon_simplify(Vec2 *points, int count, double tolerance);
