/* Axis-aligned bounding boxes, and the small pieces of arithmetic that all collision code shares.
 * Lengths are in pixels. */
#pragma once

#include "core/vec2.h"

#include <stdbool.h>

/* Shapes that overlap by less than this only touch. */
#define TOUCH_TOLERANCE 1e-6

typedef struct Aabb {
    Vec2 min, max;
} Aabb;

/* `lesser` and `greater` replace fmin and fmax, which are slow library calls because they handle
 * NaN. The physics never holds a NaN. On x86, GCC compiles the plain C form to a branch that is
 * hard to predict, so the instruction is named here; the results are the same. */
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

/* The same for floats. */
static inline float smaller(float a, float b) {
#if defined(__SSE2__) && !defined(__AVX__)
    __asm__("minss %1, %0" : "+x"(a) : "x"(b));
    return a;
#else
    return a < b ? a : b;
#endif
}

static inline float larger(float a, float b) {
#if defined(__SSE2__) && !defined(__AVX__)
    __asm__("maxss %1, %0" : "+x"(a) : "x"(b));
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

static inline bool vec2_is_axis_aligned(Vec2 a) {
    return a.x == 0 || a.y == 0;
}

/* Projects `a` onto the surface that has this normal. */
static inline Vec2 vec2_along(Vec2 a, Vec2 normal) {
    Vec2 tangent = {-normal.y, normal.x};
    return vec2_scale(tangent, vec2_dot(a, tangent));
}

static inline Vec2 vec2_within_limit(Vec2 a) {
    if (__builtin_expect(vec2_extent(a) <= NUMBER_LIMIT, 1)) return a;
    return (Vec2){clamp(a.x, -NUMBER_LIMIT, NUMBER_LIMIT), clamp(a.y, -NUMBER_LIMIT, NUMBER_LIMIT)};
}

/* The overlap that still counts as touching near `point`: TOUCH_TOLERANCE, or a few rounding errors
 * so far from the origin that doubles are coarser than that. */
static inline double tolerance_at(Vec2 point) {
    return greater(TOUCH_TOLERANCE, vec2_extent(point) * 0x1p-50);
}

static inline Aabb aabb_grown(Aabb box, double by) {
    return (Aabb){{box.min.x - by, box.min.y - by}, {box.max.x + by, box.max.y + by}};
}

/* The box around everything that `box` covers as it moves along `delta`. */
static inline Aabb aabb_swept(Aabb box, Vec2 delta) {
    return (Aabb){{box.min.x + lesser(delta.x, 0), box.min.y + lesser(delta.y, 0)},
                  {box.max.x + greater(delta.x, 0), box.max.y + greater(delta.y, 0)}};
}

static inline Aabb aabb_union(Aabb a, Aabb b) {
    return (Aabb){{lesser(a.min.x, b.min.x), lesser(a.min.y, b.min.y)},
                  {greater(a.max.x, b.max.x), greater(a.max.y, b.max.y)}};
}

/* Whether two boxes overlap or touch. */
static inline bool aabb_meets(Aabb a, Aabb b) {
    return (a.min.x <= b.max.x) & (b.min.x <= a.max.x) & (a.min.y <= b.max.y) &
           (b.min.y <= a.max.y);
}

static inline Vec2 aabb_nearest(Aabb box, Vec2 point) {
    return (Vec2){clamp(point.x, box.min.x, box.max.x), clamp(point.y, box.min.y, box.max.y)};
}

/* Narrows the interval [*enter, *leave] to the times t at which `speed` × t lies in [low, high].
 * Returns false if no time is left. */
static inline bool slab_clip(double low, double high, double speed, double *enter, double *leave) {
    if (speed == 0) return low <= 0 && high >= 0 && *enter <= *leave;
    *enter = greater(*enter, (speed > 0 ? low : high) / speed);
    *leave = lesser(*leave, (speed > 0 ? high : low) / speed);
    return *enter <= *leave;
}
