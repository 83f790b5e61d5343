/* The geometry of two shapes, in pixels: how far apart they are, and when they meet.
 *
 * Every shape is a box with a radius around it: a box has no radius, a circle has a point for its
 * box, and a ray's tip has neither. The Minkowski difference of two such shapes is a third, so each
 * question about a pair is one about a point and a rounded box. */
#pragma once

#include "base/vec2.h"

#include <stdbool.h>

/* Shapes that overlap by less than this only touch. */
#define TOUCH_TOLERANCE 1e-6

typedef struct Aabb {
    Vec2 min, max;
} Aabb;

typedef struct Shape {
    Aabb core;
    double radius;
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

static inline bool vec2_is_zero(Vec2 a) {
    return a.x == 0 && a.y == 0;
}

static inline bool vec2_differ(Vec2 a, Vec2 b) {
    return a.x != b.x || a.y != b.y;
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

static inline Aabb shape_bounds(Shape shape) {
    return aabb_grown(shape.core, shape.radius);
}

static inline Shape shape_moved(Shape shape, Vec2 by) {
    return (Shape){{vec2_add(shape.core.min, by), vec2_add(shape.core.max, by)}, shape.radius};
}

/* Smaller by `by` on every side. */
static inline Shape shape_shrunk(Shape shape, double by) {
    if (shape.radius >= by) return (Shape){shape.core, shape.radius - by};
    return (Shape){aabb_grown(shape.core, shape.radius - by), 0};
}

/* The offsets by which `mover` would overlap `obstacle`. */
static inline Shape shape_difference(Shape mover, Shape obstacle) {
    return (Shape){
        {vec2_sub(obstacle.core.min, mover.core.max), vec2_sub(obstacle.core.max, mover.core.min)},
        mover.radius + obstacle.radius};
}

/* From `shape` to `point`. */
Separation shape_separation(Shape shape, Vec2 point);

static inline Separation shapes_separation(Shape a, Shape b) {
    return shape_separation(shape_difference(a, b), (Vec2){0, 0});
}

static inline bool shapes_overlap(Shape a, Shape b) {
    return shapes_separation(a, b).distance < -tolerance_at(a.core.min);
}

/* Narrows [*enter, *leave] to the times at which `speed` × time is in [low, high]. False if that
 * leaves none. */
bool slab_clip(double low, double high, double speed, double *enter, double *leave);

/* Where the path from the origin along `delta` first touches `shape`. False if it starts, or never
 * gets, deeper inside than `tolerance`. */
bool shape_sweep(Shape shape, Vec2 delta, double tolerance, Impact *impact);

/* The fraction of the path from the origin along `delta` that is nearest to `shape`, which it must
 * not enter. The earliest, if several are. */
double shape_closest_approach(Shape shape, Vec2 delta);

/* Where `a` touches `b`, given the normal from b to a. The middle, if it is a whole edge. */
Vec2 shapes_contact_point(Shape a, Shape b, Vec2 normal);
