/* A two-dimensional vector in each lane. */
#pragma once

#include "physics/simd.h"

#define FLOATS_IN(Type) (uint32_t)(sizeof(Type) / sizeof(float))
#define TINY 1e-30F

typedef struct SimdVec {
    SimdFloat x, y;
} SimdVec;

SIMD_INLINE SimdFloat dot(SimdVec a, SimdVec b) {
    return a.x * b.x + a.y * b.y;
}

SIMD_INLINE SimdFloat cross(SimdVec a, SimdVec b) {
    return a.x * b.y - a.y * b.x;
}

SIMD_INLINE SimdVec minus(SimdVec a, SimdVec b) {
    return (SimdVec){a.x - b.x, a.y - b.y};
}

SIMD_INLINE SimdVec plus_scaled(SimdVec a, SimdVec b, SimdFloat scale) {
    return (SimdVec){a.x + b.x * scale, a.y + b.y * scale};
}

SIMD_INLINE SimdVec rotate(SimdVec a, SimdVec by) {
    return (SimdVec){a.x * by.x - a.y * by.y, a.x * by.y + a.y * by.x};
}

SIMD_INLINE SimdVec unrotate(SimdVec a, SimdVec by) {
    return (SimdVec){dot(by, a), cross(by, a)};
}

SIMD_INLINE SimdVec choose_vec(SimdMask mask, SimdVec yes, SimdVec no) {
    return (SimdVec){simd_choose(mask, yes.x, no.x), simd_choose(mask, yes.y, no.y)};
}

SIMD_INLINE SimdFloat extent(SimdVec a) {
    return simd_max(simd_abs(a.x), simd_abs(a.y));
}

SIMD_INLINE SimdVec plus(SimdVec a, SimdVec b) {
    return (SimdVec){a.x + b.x, a.y + b.y};
}

SIMD_INLINE SimdVec load_vec(Lanes *pair) {
    return (SimdVec){simd_load(pair[0]), simd_load(pair[1])};
}

SIMD_INLINE void store_vec(Lanes *pair, SimdVec value) {
    simd_store(pair[0], value.x);
    simd_store(pair[1], value.y);
}
