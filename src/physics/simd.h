/* Eight floats at once, in whatever instructions the including file is compiled for.
 *
 * Arithmetic is C's own operators on the compiler's vector types, each rounded as IEEE 754 says and
 * never fused. The width is eight on every processor, so code that branches on a whole vector takes
 * the same branches everywhere. Together these give the same bits on every instruction set.
 *
 * A processor with 128-bit vectors works on two halves, with the functions of f32x4.h. */
#pragma once

#include "physics/f32x4.h"

#define SIMD_WIDTH 8

typedef float SimdFloat __attribute__((vector_size(32)));
typedef int32_t SimdMask __attribute__((vector_size(32)));

/* How a vector is kept in a struct. */
typedef float Lanes[SIMD_WIDTH];

/* The fields of SIMD_WIDTH records of four floats. */
typedef struct SimdRecords {
    SimdFloat x, y, z, w;
} SimdRecords;

#ifdef __AVX2__

SIMD_INLINE SimdFloat simd_all(float value) {
    return _mm256_set1_ps(value);
}

SIMD_INLINE SimdFloat simd_min(SimdFloat a, SimdFloat b) {
    return _mm256_min_ps(a, b);
}

SIMD_INLINE SimdFloat simd_max(SimdFloat a, SimdFloat b) {
    return _mm256_max_ps(a, b);
}

SIMD_INLINE SimdFloat simd_sqrt(SimdFloat a) {
    return _mm256_sqrt_ps(a);
}

SIMD_INLINE SimdMask simd_less(SimdFloat a, SimdFloat b) {
    return a < b;
}

/* One bit for each lane. */
SIMD_INLINE unsigned simd_bits(SimdMask mask) {
    return (unsigned)_mm256_movemask_ps((SimdFloat)mask);
}

SIMD_INLINE SimdFloat simd_choose(SimdMask mask, SimdFloat yes, SimdFloat no) {
    return _mm256_blendv_ps(no, yes, (SimdFloat)mask);
}

SIMD_INLINE SimdRecords transpose(SimdRecords in) {
    SimdFloat a = _mm256_unpacklo_ps(in.x, in.y), b = _mm256_unpacklo_ps(in.z, in.w);
    SimdFloat c = _mm256_unpackhi_ps(in.x, in.y), d = _mm256_unpackhi_ps(in.z, in.w);
    return (SimdRecords){_mm256_shuffle_ps(a, b, 0x44), _mm256_shuffle_ps(a, b, 0xee),
                         _mm256_shuffle_ps(c, d, 0x44), _mm256_shuffle_ps(c, d, 0xee)};
}

SIMD_INLINE SimdFloat load_halves(const float *low, const float *high) {
    return _mm256_loadu2_m128(high, low);
}

SIMD_INLINE void store_halves(float *low, float *high, SimdFloat value) {
    _mm256_storeu2_m128(high, low, value);
}

#else

typedef union SimdHalves {
    SimdFloat whole;
    F32x4 half[2];
} SimdHalves;

#define LOW(value) ((SimdHalves){.whole = (SimdFloat)(value)}.half[0])
#define HIGH(value) ((SimdHalves){.whole = (SimdFloat)(value)}.half[1])

SIMD_INLINE SimdFloat join(F32x4 low, F32x4 high) {
    return (SimdHalves){.half = {low, high}}.whole;
}

SIMD_INLINE SimdFloat simd_all(float value) {
    return join((F32x4){value, value, value, value}, (F32x4){value, value, value, value});
}

SIMD_INLINE SimdFloat simd_min(SimdFloat a, SimdFloat b) {
    return join(half_min(LOW(a), LOW(b)), half_min(HIGH(a), HIGH(b)));
}

SIMD_INLINE SimdFloat simd_max(SimdFloat a, SimdFloat b) {
    return join(half_max(LOW(a), LOW(b)), half_max(HIGH(a), HIGH(b)));
}

SIMD_INLINE SimdFloat simd_sqrt(SimdFloat a) {
    return join(half_sqrt(LOW(a)), half_sqrt(HIGH(a)));
}

SIMD_INLINE SimdMask simd_less(SimdFloat a, SimdFloat b) {
    return (SimdMask)join((F32x4)(LOW(a) < LOW(b)), (F32x4)(HIGH(a) < HIGH(b)));
}

SIMD_INLINE unsigned simd_bits(SimdMask mask) {
    return half_bits((I32x4)LOW(mask)) | half_bits((I32x4)HIGH(mask)) << 4;
}

SIMD_INLINE SimdFloat simd_choose(SimdMask mask, SimdFloat yes, SimdFloat no) {
    return (SimdFloat)((mask & (SimdMask)yes) | (~mask & (SimdMask)no));
}

/* Takes four of the eight floats of `a` and `b`, in each half. */
#define SHUFFLE(a, b, ...)                                                                         \
    join(__builtin_shufflevector(LOW(a), LOW(b), __VA_ARGS__),                                     \
         __builtin_shufflevector(HIGH(a), HIGH(b), __VA_ARGS__))

SIMD_INLINE SimdRecords transpose(SimdRecords in) {
    SimdFloat a = SHUFFLE(in.x, in.y, 0, 4, 1, 5), b = SHUFFLE(in.z, in.w, 0, 4, 1, 5);
    SimdFloat c = SHUFFLE(in.x, in.y, 2, 6, 3, 7), d = SHUFFLE(in.z, in.w, 2, 6, 3, 7);
    return (SimdRecords){SHUFFLE(a, b, 0, 1, 4, 5), SHUFFLE(a, b, 2, 3, 6, 7),
                         SHUFFLE(c, d, 0, 1, 4, 5), SHUFFLE(c, d, 2, 3, 6, 7)};
}

SIMD_INLINE SimdFloat load_halves(const float *low, const float *high) {
    return join(f32x4_load(low), f32x4_load(high));
}

SIMD_INLINE void store_halves(float *low, float *high, SimdFloat value) {
    f32x4_store(low, LOW(value));
    f32x4_store(high, HIGH(value));
}

#endif

#define SIMD_ZERO ((SimdFloat){0})

SIMD_INLINE SimdFloat simd_load(const float *from) {
    SimdFloat value;
    memcpy(&value, from, sizeof value);
    return value;
}

SIMD_INLINE void simd_store(float *to, SimdFloat value) {
    memcpy(to, &value, sizeof value);
}

/* A mask also serves as eight integers. */
SIMD_INLINE SimdMask simd_load_indices(const uint32_t *from) {
    SimdMask value;
    memcpy(&value, from, sizeof value);
    return value;
}

SIMD_INLINE void simd_store_indices(uint32_t *to, SimdMask value) {
    memcpy(to, &value, sizeof value);
}

SIMD_INLINE SimdMask simd_positive(SimdFloat value) {
    return simd_less(SIMD_ZERO, value);
}

/* `value` where the mask is set, and zero elsewhere. */
SIMD_INLINE SimdFloat simd_keep(SimdMask mask, SimdFloat value) {
    return (SimdFloat)(mask & (SimdMask)value);
}

SIMD_INLINE SimdFloat simd_abs(SimdFloat value) {
    return (SimdFloat)((SimdMask)value & INT32_MAX);
}

/* `value`, negated where `sign` is negative. */
SIMD_INLINE SimdFloat simd_times_sign(SimdFloat value, SimdFloat sign) {
    return (SimdFloat)((SimdMask)value ^ ((SimdMask)sign & INT32_MIN));
}

SIMD_INLINE SimdFloat simd_clamp(SimdFloat value, SimdFloat least, SimdFloat most) {
    return simd_max(least, simd_min(value, most));
}

SIMD_INLINE SimdFloat simd_within(SimdFloat value, SimdFloat most) {
    return simd_clamp(value, -most, most);
}

/* One over each value, or zero where that is not positive. */
SIMD_INLINE SimdFloat simd_inverse(SimdFloat value) {
    return simd_keep(simd_less(simd_all(1e-36F), value), simd_all(1) / value);
}

/* Reads the records that start at `records + index[lane]`. */
SIMD_INLINE SimdRecords simd_gather(const float *records, const uint32_t *index) {
    return transpose((SimdRecords){load_halves(records + index[0], records + index[4]),
                                   load_halves(records + index[1], records + index[5]),
                                   load_halves(records + index[2], records + index[6]),
                                   load_halves(records + index[3], records + index[7])});
}

/* Reads the records that start at `from[lane] + at`. */
SIMD_INLINE SimdRecords simd_gather_from(const float *const *from, size_t at) {
    return transpose((SimdRecords){
        load_halves(from[0] + at, from[4] + at), load_halves(from[1] + at, from[5] + at),
        load_halves(from[2] + at, from[6] + at), load_halves(from[3] + at, from[7] + at)});
}

SIMD_INLINE void simd_scatter(float *records, const uint32_t *index, SimdRecords fields) {
    SimdRecords rows = transpose(fields);
    store_halves(records + index[0], records + index[4], rows.x);
    store_halves(records + index[1], records + index[5], rows.y);
    store_halves(records + index[2], records + index[6], rows.z);
    store_halves(records + index[3], records + index[7], rows.w);
}
