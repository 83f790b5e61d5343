/* Points and directions, in pixels, with y pointing down. */
#pragma once

#include <math.h>
#include <stdbool.h>

/* The largest magnitude of any number that a game hands to the runtime. */
#define NUMBER_LIMIT 1e12
#define PI 3.14159265358979323846

typedef struct Vec2 {
    double x, y;
} Vec2;

static inline Vec2 vec2_add(Vec2 a, Vec2 b) {
    return (Vec2){a.x + b.x, a.y + b.y};
}

static inline Vec2 vec2_sub(Vec2 a, Vec2 b) {
    return (Vec2){a.x - b.x, a.y - b.y};
}

static inline Vec2 vec2_scale(Vec2 a, double factor) {
    return (Vec2){a.x * factor, a.y * factor};
}

static inline double vec2_dot(Vec2 a, Vec2 b) {
    return a.x * b.x + a.y * b.y;
}

static inline double vec2_length(Vec2 a) {
    return sqrt(vec2_dot(a, a));
}

static inline double vec2_distance(Vec2 a, Vec2 b) {
    return vec2_length(vec2_sub(a, b));
}

static inline bool vec2_is_zero(Vec2 a) {
    return a.x == 0 && a.y == 0;
}

static inline bool vec2_differ(Vec2 a, Vec2 b) {
    return a.x != b.x || a.y != b.y;
}

static inline double vec2_cross(Vec2 a, Vec2 b) {
    return a.x * b.y - a.y * b.x;
}

/* Rotates `a`. `axis` holds the cosine and the sine of the angle. */
static inline Vec2 vec2_turned(Vec2 a, Vec2 axis) {
    return (Vec2){a.x * axis.x - a.y * axis.y, a.x * axis.y + a.y * axis.x};
}
