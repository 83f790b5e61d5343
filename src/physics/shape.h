/* Shapes, in pixels, and the geometry of those that are upright.
 *
 * Every shape is a core with a radius around it: a box has no radius, a circle has a point for its
 * core, and a ray's tip has neither. The core is a box unless the shape has a hull. The Minkowski
 * difference of two rounded boxes is a third, which makes them quick; the functions here that are
 * named for them take no hulls, and those of gap.h take any shape. */
#pragma once

#include "core/vec2.h"

#include <stdbool.h>

/* Shapes that overlap by less than this only touch. */
#define TOUCH_TOLERANCE 1e-6

typedef struct Aabb {
    Vec2 min, max;
} Aabb;

typedef struct Edge {
    Vec2 start, normal;
} Edge;

/* A convex polygon, clockwise on the screen. */
typedef struct Hull {
    const Edge *edges;
    int count;
} Hull;

typedef struct Shape {
    Aabb core;        /* Or the box around the hull. */
    double radius;    /* Negative for a hull that has been shrunk. */
    const Hull *hull; /* From `core.min`, or NULL. */
} Shape;

typedef struct Separation {
    double distance; /* Negative when overlapping. */
    Vec2 normal;     /* The shortest way out for the first shape. */
} Separation;

typedef struct Impact {
    double fraction; /* Of the path. */
    Vec2 normal;     /* Of the obstacle's surface. */
} Impact;

/* fmin and fmax are library calls, for the sake of NaN, which physics never holds. On x86, GCC
 * turns the plain forms into branches, which chance decides; the instructions give the same
 * results. */
static inline double lesser(double a, double b) {
#if defined(__SSE2__) && !defined(__AVX__)
    __asm__("minsd %1, %0" : "+x"(a) : "x"(b));
    return a;
#else
    return a < b ? a : b;
#endif
}

static inline double greater(double a, double b) {
#if defined(__SSE2__) && !defined(__AVX__)
    __asm__("maxsd %1, %0" : "+x"(a) : "x"(b));
    return a;
#else
    return a > b ? a : b;
#endif
}

static inline double clamp(double value, double least, double most) {
    return lesser(greater(value, least), most);
}

/* The larger of the magnitudes of x and y. */
static inline double vec2_extent(Vec2 a) {
    return greater(fabs(a.x), fabs(a.y));
}

static inline bool vec2_is_square(Vec2 a) {
    return a.x == 0 || a.y == 0;
}

/* The part of `a` that runs along a surface. */
static inline Vec2 vec2_along(Vec2 a, Vec2 normal) {
    Vec2 tangent = {-normal.y, normal.x};
    return vec2_scale(tangent, vec2_dot(a, tangent));
}

static inline Vec2 vec2_within_limit(Vec2 a) {
    if (__builtin_expect(vec2_extent(a) <= NUMBER_LIMIT, 1)) return a;
    return (Vec2){clamp(a.x, -NUMBER_LIMIT, NUMBER_LIMIT), clamp(a.y, -NUMBER_LIMIT, NUMBER_LIMIT)};
}

/* TOUCH_TOLERANCE, or a few roundings where doubles are coarser than that. */
static inline double tolerance_at(Vec2 point) {
    return greater(TOUCH_TOLERANCE, vec2_extent(point) * 0x1p-50);
}

static inline Aabb aabb_grown(Aabb box, double by) {
    return (Aabb){{box.min.x - by, box.min.y - by}, {box.max.x + by, box.max.y + by}};
}

/* All that `box` covers on its way along `delta`. */
static inline Aabb aabb_swept(Aabb box, Vec2 delta) {
    return (Aabb){{box.min.x + lesser(delta.x, 0), box.min.y + lesser(delta.y, 0)},
                  {box.max.x + greater(delta.x, 0), box.max.y + greater(delta.y, 0)}};
}

static inline Aabb aabb_union(Aabb a, Aabb b) {
    return (Aabb){{lesser(a.min.x, b.min.x), lesser(a.min.y, b.min.y)},
                  {greater(a.max.x, b.max.x), greater(a.max.y, b.max.y)}};
}

/* True also if they only touch. */
static inline bool aabb_meets(Aabb a, Aabb b) {
    return (a.min.x <= b.max.x) & (b.min.x <= a.max.x) & (a.min.y <= b.max.y) &
           (b.min.y <= a.max.y);
}

static inline Vec2 aabb_nearest(Aabb box, Vec2 point) {
    return (Vec2){clamp(point.x, box.min.x, box.max.x), clamp(point.y, box.min.y, box.max.y)};
}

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

static inline Shape box_shape(Aabb box) {
    return (Shape){box, 0, 0};
}

static inline Shape circle_shape(Vec2 centre, double radius) {
    return (Shape){{centre, centre}, radius, 0};
}

static inline Aabb shape_bounds(Shape shape) {
    return aabb_grown(shape.core, shape.radius);
}

static inline Shape shape_moved(Shape shape, Vec2 by) {
    shape.core = (Aabb){vec2_add(shape.core.min, by), vec2_add(shape.core.max, by)};
    return shape;
}

/* Smaller by `by` on every side. */
static inline Shape shape_shrunk(Shape shape, double by) {
    if (shape.radius >= by || shape.hull) return (Shape){shape.core, shape.radius - by, shape.hull};
    return box_shape(aabb_grown(shape.core, shape.radius - by));
}

/* Narrows [*enter, *leave] to the times at which `speed` × time is in [low, high]. False if that
 * leaves none. */
bool slab_clip(double low, double high, double speed, double *enter, double *leave);

/* Where the path from the origin along `delta` first touches a circle that it is heading for. False
 * if it never gets deeper inside than `tolerance`. */
bool circle_sweep(Vec2 centre, double radius, Vec2 delta, double tolerance, Impact *impact);

/* The offsets by which `mover` would overlap `obstacle`. */
static inline Shape rounded_difference(Shape mover, Shape obstacle) {
    return (Shape){
        {vec2_sub(obstacle.core.min, mover.core.max), vec2_sub(obstacle.core.max, mover.core.min)},
        mover.radius + obstacle.radius,
        0};
}

/* These are as their namesakes in gap.h. */
Separation rounded_separation(const Shape *gap, Vec2 point);
bool rounded_sweep(const Shape *gap, Vec2 delta, double tolerance, Impact *impact);
double rounded_closest_approach(const Shape *gap, Vec2 delta);

static inline Vec2 rounded_contact_point(Shape a, Shape b, Vec2 normal) {
    Vec2 middle = {(greater(a.core.min.x, b.core.min.x) + lesser(a.core.max.x, b.core.max.x)) / 2,
                   (greater(a.core.min.y, b.core.min.y) + lesser(a.core.max.y, b.core.max.y)) / 2};
    return vec2_sub(aabb_nearest(a.core, middle), vec2_scale(normal, a.radius));
}
