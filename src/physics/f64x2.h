/* Two doubles in one vector register, for loops that do the same arithmetic on x and y for every
 * body. Each half is rounded exactly as a plain double would be. */
#pragma once

#include "core/vec2.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef double F64x2 __attribute__((vector_size(16)));
typedef int64_t F64x2Mask __attribute__((vector_size(16)));
typedef float F32x2 __attribute__((vector_size(8)));

static inline F64x2 f64x2_load(const Vec2 *from) {
    F64x2 pair;
    memcpy(&pair, from, sizeof pair);
    return pair;
}

static inline void f64x2_store(Vec2 *to, F64x2 pair) {
    memcpy(to, &pair, sizeof pair);
}

/* These two take a pair of floats. */
static inline F64x2 f64x2_widen(const float *from) {
#ifdef __SSE2__
    return _mm_cvtps_pd(_mm_castsi128_ps(_mm_loadl_epi64((const __m128i *)from)));
#else
    return (F64x2){from[0], from[1]};
#endif
}

static inline void f64x2_narrow(float *to, F64x2 pair) {
    F32x2 floats = __builtin_convertvector(pair, F32x2);
    memcpy(to, &floats, sizeof floats);
}

static inline Vec2 f64x2_vec2(F64x2 pair) {
    return (Vec2){pair[0], pair[1]};
}

static inline F64x2 f64x2_abs(F64x2 a) {
    return (F64x2)((F64x2Mask)a & INT64_MAX);
}

static inline double f64x2_dot(F64x2 a, F64x2 b) {
    F64x2 product = a * b;
    return product[0] + product[1];
}

#ifdef __SSE2__

static inline F64x2 f64x2_min(F64x2 a, F64x2 b) {
    return _mm_min_pd(a, b);
}

static inline F64x2 f64x2_max(F64x2 a, F64x2 b) {
    return _mm_max_pd(a, b);
}

static inline F64x2 f64x2_sqrt(F64x2 a) {
    return _mm_sqrt_pd(a);
}

/* Whether either half of `a` is at most that of `b`. */
static inline bool f64x2_any_at_most(F64x2 a, F64x2 b) {
    return _mm_movemask_pd(_mm_cmple_pd(a, b));
}

#else

static inline F64x2 f64x2_min(F64x2 a, F64x2 b) {
    return (F64x2){a[0] < b[0] ? a[0] : b[0], a[1] < b[1] ? a[1] : b[1]};
}

static inline F64x2 f64x2_max(F64x2 a, F64x2 b) {
    return (F64x2){a[0] > b[0] ? a[0] : b[0], a[1] > b[1] ? a[1] : b[1]};
}

static inline F64x2 f64x2_sqrt(F64x2 a) {
    return (F64x2){sqrt(a[0]), sqrt(a[1])};
}

static inline bool f64x2_any_at_most(F64x2 a, F64x2 b) {
    return a[0] <= b[0] || a[1] <= b[1];
}

#endif

static inline F64x2 f64x2_clamp(F64x2 a, double least, double most) {
    return f64x2_min(f64x2_max(a, (F64x2){least, least}), (F64x2){most, most});
}

static inline F64x2 f64x2_within_limit(F64x2 a) {
    return f64x2_clamp(a, -NUMBER_LIMIT, NUMBER_LIMIT);
}

/* The larger of the magnitudes of its halves. */
static inline double f64x2_extent(F64x2 a) {
    a = f64x2_abs(a);
    return f64x2_max(a, (F64x2){a[1], a[0]})[0];
}
