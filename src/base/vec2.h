/* Points and directions, in pixels, with y pointing down. */
#pragma once

#include <math.h>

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
