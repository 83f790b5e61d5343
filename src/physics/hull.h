/* Convex polygons by themselves: checking one, tidying it, and turning it. */
#pragma once

#include "physics/physics.h"
#include "physics/shape.h"

/* The cosine and sine of an angle, with the same bits on any processor, which the C library does
 * not promise. Quarter turns are exact. */
Vec2 axis_at(double angle);

/* Rises from 0 to 4 as a direction goes once round from +x, the way that a hull's normals do. */
static inline double bearing_of(Vec2 direction) {
    double across = direction.x / (fabs(direction.x) + fabs(direction.y));
    return direction.y < 0 ? 3 + across : 1 - across;
}

/* Writes the edges through `points`, in either winding, leaving out those that make no corner.
 * Returns how many there are. */
int hull_trace(const Vec2 *points, int count, Edge *edges);

/* What a solid of even density and of that outline is like. */
typedef struct Bulk {
    Vec2 centroid;
    double gyration; /* Its moment of inertia about the centroid, for each unit of mass. */
    double girth;    /* Its least width. */
    double core;     /* The distance from the centroid to the nearest edge. */
    double reach;    /* And to the farthest corner. */
} Bulk;

Bulk hull_bulk(Hull hull);

/* Writes `hull` turned about the origin, then placed so that the box around it starts at the
 * origin. Returns that box as it was before. */
Aabb hull_turn(Hull hull, Vec2 axis, Edge *turned);
