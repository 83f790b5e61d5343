/* Single convex polygons: building one from points, its mass properties, and rotating it. */
#pragma once

#include "physics/collision/convex.h"

/* The cosine and sine of an angle, with the same bits on any processor, which the C library does
 * not promise. Quarter turns are exact. */
Vec2 rotation_at(double angle);

/* A cheap stand-in for the angle of a direction, for sorting. It rises from 0 to 4 as the direction
 * turns clockwise from +x. */
static inline double bearing_of(Vec2 direction) {
    double across = direction.x / (fabs(direction.x) + fabs(direction.y));
    return direction.y < 0 ? 3 + across : 1 - across;
}

/* Writes the edges through the corners of a convex polygon, which run clockwise. Two corners give
 * two edges that face opposite ways, and one gives an edge with no normal. */
void hull_trace(const Vec2 *corners, int count, Edge *edges);

/* The mass properties and sizes of a solid shape of even density. */
typedef struct MassData {
    Vec2 centroid;
    double area;
    double unit_inertia; /* Its moment of inertia about the centroid, for each unit of mass. */
    double min_extent;   /* Its least width. */
    double inner_radius; /* The distance from the centroid to the nearest edge. */
} MassData;

/* The hull has at least three corners. */
MassData hull_mass(Hull hull);

/* These are centred on the origin. A capsule is a `length` of straight side with a half circle at
 * each end, so with no length it is a circle. */
MassData box_mass(Vec2 size);
MassData capsule_mass(double length, double radius);

/* Rotates `hull` about the origin and writes its edges to `turned`, relative to the top-left corner
 * of their bounding box. Returns that bounding box. */
Aabb hull_turn(Hull hull, Vec2 axis, Edge *turned);
