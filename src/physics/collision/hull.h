/* Single convex polygons: building one from points, its mass properties, and rotating it. */
#pragma once

#include "physics/collision/convex.h"
#include "physics/physics.h"

/* The cosine and sine of an angle, with the same bits on any processor, which the C library does
 * not promise. Quarter turns are exact. */
Vec2 rotation_at(double angle);

/* A cheap stand-in for the angle of a direction, for sorting. It rises from 0 to 4 as the direction
 * turns clockwise from +x. */
static inline double bearing_of(Vec2 direction) {
    double across = direction.x / (fabs(direction.x) + fabs(direction.y));
    return direction.y < 0 ? 3 + across : 1 - across;
}

/* Writes the clockwise edges through `points`, which may be in either winding, and returns their
 * number. Points that repeat, or lie on a straight edge, are left out. */
int hull_trace(const Vec2 *points, int count, Edge *edges);

/* The mass properties and sizes of a solid shape of even density. */
typedef struct MassData {
    Vec2 centroid;
    double unit_inertia; /* Its moment of inertia about the centroid, for each unit of mass. */
    double min_extent;   /* Its least width. */
    double core;         /* The distance from the centroid to the nearest edge. */
    double reach;        /* The distance from the centroid to the farthest corner. */
} MassData;

MassData hull_mass(Hull hull);

/* Rotates `hull` about the origin and writes its edges to `turned`, relative to the top-left corner
 * of their bounding box. Returns that bounding box. */
Aabb hull_turn(Hull hull, Vec2 axis, Edge *turned);
