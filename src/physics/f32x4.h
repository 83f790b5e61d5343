/* Four floats in one vector register: the few operations that C's operators lack, for SSE2, NEON,
 * wasm's SIMD128 and any other processor. All give the same bits.
 *
 * `f32x4_min` and `f32x4_max` give `b` if the two are equal or unordered, as x86 does. NEON's own
 * instructions, and wasm's plain ones, treat NaN and the sign of zero differently. */
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

#if defined(__SSE2__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#endif

#define SIMD_INLINE static inline __attribute__((always_inline))

typedef float F32x4 __attribute__((vector_size(16)));
typedef int32_t I32x4 __attribute__((vector_size(16)));

SIMD_INLINE F32x4 f32x4_load(const float *from) {
    F32x4 four;
    memcpy(&four, from, sizeof four);
    return four;
}

SIMD_INLINE void f32x4_store(float *to, F32x4 four) {
    memcpy(to, &four, sizeof four);
}

SIMD_INLINE F32x4 f32x4_choose(I32x4 mask, F32x4 yes, F32x4 no) {
    return (F32x4)((mask & (I32x4)yes) | (~mask & (I32x4)no));
}

SIMD_INLINE F32x4 f32x4_min(F32x4 a, F32x4 b) {
#if defined(__SSE2__)
    return _mm_min_ps(a, b);
#elif defined(__wasm_simd128__)
    return (F32x4)wasm_f32x4_pmin((v128_t)b, (v128_t)a);
#else
    return f32x4_choose(a < b, a, b);
#endif
}

SIMD_INLINE F32x4 f32x4_max(F32x4 a, F32x4 b) {
#if defined(__SSE2__)
    return _mm_max_ps(a, b);
#elif defined(__wasm_simd128__)
    return (F32x4)wasm_f32x4_pmax((v128_t)b, (v128_t)a);
#else
    return f32x4_choose(a > b, a, b);
#endif
}

SIMD_INLINE F32x4 f32x4_sqrt(F32x4 a) {
#if defined(__SSE2__)
    return _mm_sqrt_ps(a);
#elif defined(__aarch64__)
    return vsqrtq_f32(a);
#elif defined(__wasm_simd128__)
    return (F32x4)wasm_f32x4_sqrt((v128_t)a);
#else
    return (F32x4){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
#endif
}

/* One bit for each lane of a mask. */
SIMD_INLINE unsigned f32x4_bits(I32x4 mask) {
#if defined(__SSE2__)
    return (unsigned)_mm_movemask_ps((F32x4)mask);
#elif defined(__aarch64__)
    return (unsigned)vaddvq_s32(mask & (I32x4){1, 2, 4, 8});
#elif defined(__wasm_simd128__)
    return (unsigned)wasm_i32x4_bitmask((v128_t)mask);
#else
    return (unsigned)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
}
