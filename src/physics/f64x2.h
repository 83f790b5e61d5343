/* Two doubles in one vector register, for loops that do the same arithmetic on x and y for every
 * body. Each half is rounded exactly as a plain double would be. */
#pragma once

#include "core/vec2.h"
#include "physics/f32x4.h"

#include <stdbool.h>

typedef double F64x2 __attribute__((vector_size(16)));
typedef int64_t F64x2Mask __attribute__((vector_size(16)));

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
#if defined(__SSE2__)
    return _mm_cvtps_pd(_mm_castsi128_ps(_mm_loadl_epi64((const __m128i *)from)));
#elif defined(__aarch64__)
    return vcvt_f64_f32(vld1_f32(from));
#else
    return (F64x2){from[0], from[1]};
#endif
}

static inline void f64x2_narrow(float *to, F64x2 pair) {
#if defined(__SSE2__) && !defined(__clang_analyzer__) /* Which cannot see what this writes. */
    _mm_storel_epi64((__m128i *)to, _mm_castps_si128(_mm_cvtpd_ps(pair)));
#elif defined(__aarch64__)
    vst1_f32(to, vcvt_f32_f64(pair));
#else
    to[0] = (float)pair[0];
    to[1] = (float)pair[1];
#endif
}

/* Each half rounded to the nearest float. */
static inline F64x2 f64x2_rounded(F64x2 pair) {
#ifdef __SSE2__
    return _mm_cvtps_pd(_mm_cvtpd_ps(pair));
#else
    return (F64x2){(float)pair[0], (float)pair[1]};
#endif
}

static inline F64x2 f64x2_blend(F64x2Mask mask, F64x2 yes, F64x2 no) {
    return (F64x2)((mask & (F64x2Mask)yes) | (~mask & (F64x2Mask)no));
}

/* For a vector that has just been worked out. To store its halves and load them as one would stall.
 */
static inline F64x2 f64x2_of(Vec2 vector) {
#ifdef __SSE2__
    return _mm_unpacklo_pd(_mm_set_sd(vector.x), _mm_set_sd(vector.y));
#else
    return (F64x2){vector.x, vector.y};
#endif
}

/* `rotation` is the cosine and sine of the turn. The same bits as `vec2_turned`. */
static inline F64x2 f64x2_turned(F64x2 a, F64x2 rotation) {
    return a * rotation[0] + __builtin_shufflevector(a, a, 1, 0) * (F64x2){-1, 1} * rotation[1];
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

/* These two give `b` if the two are equal or unordered: see f32x4.h. */
static inline F64x2 f64x2_min(F64x2 a, F64x2 b) {
#if defined(__SSE2__)
    return _mm_min_pd(a, b);
#elif defined(__wasm_simd128__)
    return (F64x2)wasm_f64x2_pmin((v128_t)b, (v128_t)a);
#else
    return f64x2_blend((F64x2Mask)(a < b), a, b);
#endif
}

static inline F64x2 f64x2_max(F64x2 a, F64x2 b) {
#if defined(__SSE2__)
    return _mm_max_pd(a, b);
#elif defined(__wasm_simd128__)
    return (F64x2)wasm_f64x2_pmax((v128_t)b, (v128_t)a);
#else
    return f64x2_blend((F64x2Mask)(a > b), a, b);
#endif
}

static inline F64x2 f64x2_clamp(F64x2 a, double least, double most) {
    return f64x2_min(f64x2_max(a, (F64x2){least, least}), (F64x2){most, most});
}

static inline F64x2 f64x2_within_limit(F64x2 a) {
    return f64x2_clamp(a, -NUMBER_LIMIT, NUMBER_LIMIT);
}

/* The larger of the magnitudes of its halves. */
static inline double f64x2_extent(F64x2 a) {
    a = f64x2_abs(a);
    return f64x2_max(a, __builtin_shufflevector(a, a, 1, 0))[0];
}

/* The cosine and sine of an angle, by Taylor's series within an eighth of a turn of the nearest
 * quarter. The cosine and the sine over the angle are summed side by side, in two halves that do
 * not wait for each other. */
static inline F64x2 f64x2_rotation_at(double angle) {
    static const F64x2 terms[] = {{-1 / 2.0, -1 / 6.0},
                                  {1 / 24.0, 1 / 120.0},
                                  {-1 / 720.0, -1 / 5040.0},
                                  {1 / 40320.0, 1 / 362880.0},
                                  {-1 / 3628800.0, -1 / 39916800.0},
                                  {1 / 479001600.0, 1 / 6227020800.0},
                                  {-1 / 87178291200.0, -1 / 1307674368000.0},
                                  {1 / 20922789888000.0, 1 / 355687428096000.0}};
    static const F64x2 quarter_turns[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    int64_t quarters = (int64_t)(angle * (2 / PI) + copysign(0.5, angle));
    double rest = angle - (double)quarters * (PI / 2), x = rest * rest, xx = x * x;
    F64x2 low = (terms[0] + terms[1] * x) + (terms[2] + terms[3] * x) * xx;
    F64x2 high = (terms[4] + terms[5] * x) + (terms[6] + terms[7] * x) * xx;
    F64x2 sum = 1 + (low + high * (xx * xx)) * x;
    return f64x2_turned(sum * (F64x2){1, rest}, quarter_turns[quarters & 3]);
}
