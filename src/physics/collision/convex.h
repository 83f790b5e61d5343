/* Convex shapes in world coordinates (pixels), as the character controller and the queries see
 * them.
 *
 * Every shape is a core with a radius around it. A box has no radius, a circle has a point for its
 * core, and the tip of a ray is a point with no radius. The core is an axis-aligned box unless the
 * shape has a hull.
 *
 * Shapes without a hull are "rounded boxes". The Minkowski difference of two rounded boxes is a
 * third, so they are quick to test. The `rounded_` functions here take only those. For any two
 * shapes, use distance.h. */
#pragma once

#include "physics/collision/aabb.h"

typedef struct Edge {
    Vec2 start, normal;
} Edge;

/* A convex polygon whose edges run clockwise on the screen. It does not own them. With two edges it
 * is a line segment. */
typedef struct Hull {
    const Edge *edges;
    int count;
} Hull;

typedef struct Convex {
    Aabb core;        /* With a hull, this is the bounding box of the hull. */
    double radius;    /* Negative for a hull that has been shrunk. */
    const Hull *hull; /* Relative to `core.min`. NULL for a rounded box. */
} Convex;

typedef struct Separation {
    double distance; /* Negative when overlapping. */
    Vec2 normal;     /* Points from the second shape towards the first. */
} Separation;

typedef struct Impact {
    double fraction; /* How much of the path lies before the impact, from 0 to 1. */
    Vec2 normal;     /* Of the obstacle's surface. */
} Impact;

static inline void box_edges(Aabb box, Edge *edges) {
    edges[0] = (Edge){box.min, {0, -1}};
    edges[1] = (Edge){{box.max.x, box.min.y}, {1, 0}};
    edges[2] = (Edge){box.max, {0, 1}};
    edges[3] = (Edge){{box.min.x, box.max.y}, {-1, 0}};
}

/* Where an edge ends. */
static inline Vec2 hull_end(Hull hull, int index) {
    return hull.edges[index + 1 < hull.count ? index + 1 : 0].start;
}

static inline Convex convex_box(Aabb box) {
    return (Convex){box, 0, 0};
}

static inline Convex convex_circle(Vec2 centre, double radius) {
    return (Convex){{centre, centre}, radius, 0};
}

static inline Aabb convex_bounds(Convex shape) {
    return aabb_grown(shape.core, shape.radius);
}

static inline Convex convex_moved(Convex shape, Vec2 by) {
    shape.core = (Aabb){vec2_add(shape.core.min, by), vec2_add(shape.core.max, by)};
    return shape;
}

/* Smaller by `by` on every side. */
static inline Convex convex_shrunk(Convex shape, double by) {
    if (shape.radius >= by || shape.hull)
        return (Convex){shape.core, shape.radius - by, shape.hull};
    return convex_box(aabb_grown(shape.core, shape.radius - by));
}

/* Finds where the path from the origin along `delta` first touches a circle. Returns false if the
 * path leads away from the circle, or never gets deeper into it than `tolerance`. */
bool circle_cast(Vec2 centre, double radius, Vec2 delta, double tolerance, Impact *impact);

/* The Minkowski difference: every offset that would make `mover` overlap `obstacle`. */
static inline Convex rounded_difference(Convex mover, Convex obstacle) {
    return (Convex){
        {vec2_sub(obstacle.core.min, mover.core.max), vec2_sub(obstacle.core.max, mover.core.min)},
        mover.radius + obstacle.radius,
        0};
}

/* The rounded-box cases of the `difference_` functions in distance.h. */
Separation rounded_separation(const Convex *difference, Vec2 point);
bool rounded_cast(const Convex *difference, Vec2 delta, double tolerance, Impact *impact);
double rounded_closest_approach(const Convex *difference, Vec2 delta);

static inline Vec2 rounded_contact_point(Convex a, Convex b, Vec2 normal) {
    Vec2 middle = {(greater(a.core.min.x, b.core.min.x) + lesser(a.core.max.x, b.core.max.x)) / 2,
                   (greater(a.core.min.y, b.core.min.y) + lesser(a.core.max.y, b.core.max.y)) / 2};
    return vec2_sub(aabb_nearest(a.core, middle), vec2_scale(normal, a.radius));
}
