/* A double in each lane, which takes two vectors. */
#pragma once

#include "physics/dynamics/kernels/vectors.h"

typedef double HalfDoubles __attribute__((vector_size(4 * SIMD_WIDTH)));
typedef float HalfFloats __attribute__((vector_size(2 * SIMD_WIDTH)));

typedef struct SimdDouble {
    HalfDoubles half[2];
} SimdDouble;

/* The fields of SIMD_WIDTH records of two doubles. */
typedef struct DoubleVec {
    SimdDouble x, y;
} DoubleVec;

#define EACH_HALF(a, operator, b)                                                                  \
    ((SimdDouble){{(a).half[0] operator(b).half[0], (a).half[1] operator(b).half[1]}})

SIMD_INLINE SimdFloat narrow(SimdDouble a) {
    return __builtin_shufflevector(__builtin_convertvector(a.half[0], HalfFloats),
                                   __builtin_convertvector(a.half[1], HalfFloats), FIRST_LANES,
                                   LAST_LANES);
}

SIMD_INLINE HalfDoubles widen_half(HalfFloats a) {
#if SIMD_WIDTH == 16 /* GCC would convert these a quarter at a time. */
    return _mm512_cvtps_pd(a);
#elif SIMD_WIDTH == 8
    return _mm256_cvtps_pd(a);
#else
    return __builtin_convertvector(a, HalfDoubles);
#endif
}

SIMD_INLINE SimdDouble widen(SimdFloat a) {
    return (SimdDouble){{widen_half(__builtin_shufflevector(a, a, FIRST_LANES)),
                         widen_half(__builtin_shufflevector(a, a, LAST_LANES))}};
}

SIMD_INLINE SimdVec narrow_vec(DoubleVec a) {
    return (SimdVec){narrow(a.x), narrow(a.y)};
}

/* What the nearest float lacks. */
SIMD_INLINE SimdFloat rest_of(SimdDouble a, SimdFloat nearest) {
    SimdDouble rounded = widen(nearest);
    return narrow(EACH_HALF(a, -, rounded));
}

SIMD_INLINE DoubleVec double_plus(DoubleVec a, SimdVec b) {
    SimdDouble x = widen(b.x), y = widen(b.y);
    return (DoubleVec){EACH_HALF(a.x, +, x), EACH_HALF(a.y, +, y)};
}

SIMD_INLINE SimdVec double_minus(DoubleVec a, DoubleVec b) {
    return (SimdVec){narrow(EACH_HALF(a.x, -, b.x)), narrow(EACH_HALF(a.y, -, b.y))};
}

/* Two rows hold the even and the odd lanes of a half. */
#define AT_HALF(lane) (places[half * (SIMD_WIDTH / 2) + (lane) / 4 * 2 + (lane) % 4] + at)

/* Reads the records that start at `places[lane] + at`. */
SIMD_INLINE DoubleVec gather_doubles(const float *const *places, size_t at) {
    DoubleVec fields;
    UNREMEMBER(places);
    for (int half = 0; half < 2; half++) {
        SimdFloat even = LOAD_ROW(AT_HALF, 0), odd = LOAD_ROW(AT_HALF, 1);
        fields.x.half[half] = (HalfDoubles)SHUFFLE(even, odd, 0, 1, 4, 5);
        fields.y.half[half] = (HalfDoubles)SHUFFLE(even, odd, 2, 3, 6, 7);
    }
    return fields;
}

SIMD_INLINE void scatter_doubles(float *const *places, size_t at, DoubleVec fields) {
    UNREMEMBER(places);
    for (int half = 0; half < 2; half++) {
        SimdFloat x = (SimdFloat)fields.x.half[half], y = (SimdFloat)fields.y.half[half];
        SimdFloat even = SHUFFLE(x, y, 0, 1, 4, 5), odd = SHUFFLE(x, y, 2, 3, 6, 7);
        STORE_ROW(AT_HALF, 0, even);
        STORE_ROW(AT_HALF, 1, odd);
    }
}
