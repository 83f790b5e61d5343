/* A Vec2 in one register, for the loops that visit every body. Each half is rounded as it would be
 * alone. */
#pragma once

#include "core/vec2.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef double Twin __attribute__((vector_size(16)));
typedef int64_t TwinMask __attribute__((vector_size(16)));
typedef float FloatTwin __attribute__((vector_size(8)));

static inline Twin twin_load(const Vec2 *from) {
    Twin twin;
    memcpy(&twin, from, sizeof twin);
    return twin;
}

static inline void twin_store(Vec2 *to, Twin twin) {
    memcpy(to, &twin, sizeof twin);
}

/* These two take a pair of floats. */
static inline Twin twin_widen(const float *from) {
#ifdef __SSE2__
    return _mm_cvtps_pd(_mm_castsi128_ps(_mm_loadl_epi64((const __m128i *)from)));
#else
    return (Twin){from[0], from[1]};
#endif
}

static inline void twin_narrow(float *to, Twin twin) {
    FloatTwin floats = __builtin_convertvector(twin, FloatTwin);
    memcpy(to, &floats, sizeof floats);
}

static inline Vec2 twin_vec2(Twin twin) {
    return (Vec2){twin[0], twin[1]};
}

static inline Twin twin_abs(Twin a) {
    return (Twin)((TwinMask)a & INT64_MAX);
}

static inline double twin_dot(Twin a, Twin b) {
    Twin product = a * b;
    return product[0] + product[1];
}

#ifdef __SSE2__

static inline Twin twin_min(Twin a, Twin b) {
    return _mm_min_pd(a, b);
}

static inline Twin twin_max(Twin a, Twin b) {
    return _mm_max_pd(a, b);
}

static inline Twin twin_sqrt(Twin a) {
    return _mm_sqrt_pd(a);
}

/* Whether either half of `a` is at most that of `b`. */
static inline bool twin_any_at_most(Twin a, Twin b) {
    return _mm_movemask_pd(_mm_cmple_pd(a, b));
}

#else

static inline Twin twin_min(Twin a, Twin b) {
    return (Twin){a[0] < b[0] ? a[0] : b[0], a[1] < b[1] ? a[1] : b[1]};
}

static inline Twin twin_max(Twin a, Twin b) {
    return (Twin){a[0] > b[0] ? a[0] : b[0], a[1] > b[1] ? a[1] : b[1]};
}

static inline Twin twin_sqrt(Twin a) {
    return (Twin){sqrt(a[0]), sqrt(a[1])};
}

static inline bool twin_any_at_most(Twin a, Twin b) {
    return a[0] <= b[0] || a[1] <= b[1];
}

#endif

static inline Twin twin_clamp(Twin a, double least, double most) {
    return twin_min(twin_max(a, (Twin){least, least}), (Twin){most, most});
}

static inline Twin twin_within_limit(Twin a) {
    return twin_clamp(a, -NUMBER_LIMIT, NUMBER_LIMIT);
}

/* The larger of the magnitudes of its halves. */
static inline double twin_extent(Twin a) {
    a = twin_abs(a);
    return twin_max(a, (Twin){a[1], a[0]})[0];
}
