/* Vectors of SIMD_WIDTH floats, in the instruction set that the including file is compiled for.
 * Define SIMD_PORTABLE before including this to avoid intrinsics altogether.
 *
 * Arithmetic and comparisons are C's own operators on the compiler's vector types. Each is rounded
 * as IEEE 754 says, so every instruction set gives the same bits. */
#pragma once

#include <stdint.h>
#include <string.h>

#if defined(__SSE2__) && !defined(SIMD_PORTABLE)
#include <immintrin.h>
#ifdef __AVX2__
#define SIMD_AVX2
#else
#define SIMD_SSE2
#endif
#endif

#ifdef SIMD_AVX2
#define SIMD_WIDTH 8
#else
#define SIMD_WIDTH 4
#endif

typedef float SimdFloat __attribute__((vector_size(4 * SIMD_WIDTH)));
typedef int32_t SimdMask __attribute__((vector_size(4 * SIMD_WIDTH)));

/* The fields of SIMD_WIDTH records of four floats. */
typedef struct SimdRecords {
    SimdFloat x, y, z, w;
} SimdRecords;

#define SIMD_INLINE static inline __attribute__((always_inline))

SIMD_INLINE SimdFloat simd_load(const float *from) {
    SimdFloat lanes;
    memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

SIMD_INLINE void simd_store(float *to, SimdFloat lanes) {
    memcpy(to, &lanes, sizeof lanes);
}

SIMD_INLINE SimdFloat simd_all(float value) {
    return value - (SimdFloat){0};
}

/* `value` where the mask is set, and zero elsewhere. */
SIMD_INLINE SimdFloat simd_keep(SimdMask mask, SimdFloat value) {
    return (SimdFloat)(mask & (SimdMask)value);
}

SIMD_INLINE SimdFloat simd_choose(SimdMask mask, SimdFloat yes, SimdFloat no) {
    return (SimdFloat)((mask & (SimdMask)yes) | (~mask & (SimdMask)no));
}

#if defined(SIMD_AVX2) || defined(SIMD_SSE2)

#ifdef SIMD_AVX2
#define X86(name) _mm256_##name##_ps

SIMD_INLINE SimdFloat load_row(const float *records, const uint32_t *index) {
    return _mm256_loadu2_m128(records + index[4], records + index[0]);
}

SIMD_INLINE void store_row(float *records, const uint32_t *index, SimdFloat row) {
    _mm256_storeu2_m128(records + index[4], records + index[0], row);
}
#else
#define X86(name) _mm_##name##_ps

SIMD_INLINE SimdFloat load_row(const float *records, const uint32_t *index) {
    return simd_load(records + *index);
}

SIMD_INLINE void store_row(float *records, const uint32_t *index, SimdFloat row) {
    simd_store(records + *index, row);
}
#endif

SIMD_INLINE SimdFloat simd_min(SimdFloat a, SimdFloat b) {
    return X86(min)(a, b);
}

SIMD_INLINE SimdFloat simd_max(SimdFloat a, SimdFloat b) {
    return X86(max)(a, b);
}

/* One bit for each lane. */
SIMD_INLINE unsigned simd_bits(SimdMask mask) {
    return (unsigned)X86(movemask)((SimdFloat)mask);
}

/* Each record's x and y, in place of its z and w as well. */
SIMD_INLINE SimdFloat simd_repeat_xy(SimdFloat records) {
    return X86(shuffle)(records, records, 0x44);
}

SIMD_INLINE SimdRecords transpose(SimdRecords in) {
    SimdFloat a = X86(unpacklo)(in.x, in.y), b = X86(unpacklo)(in.z, in.w);
    SimdFloat c = X86(unpackhi)(in.x, in.y), d = X86(unpackhi)(in.z, in.w);
    return (SimdRecords){X86(shuffle)(a, b, 0x44), X86(shuffle)(a, b, 0xee),
                         X86(shuffle)(c, d, 0x44), X86(shuffle)(c, d, 0xee)};
}

/* Reads the records that start at `records + index[lane]`. */
SIMD_INLINE SimdRecords simd_gather(const float *records, const uint32_t *index) {
    return transpose((SimdRecords){load_row(records, index), load_row(records, index + 1),
                                   load_row(records, index + 2), load_row(records, index + 3)});
}

SIMD_INLINE void simd_scatter(float *records, const uint32_t *index, SimdRecords fields) {
    SimdRecords rows = transpose(fields);
    store_row(records, index, rows.x);
    store_row(records, index + 1, rows.y);
    store_row(records, index + 2, rows.z);
    store_row(records, index + 3, rows.w);
}

#else

SIMD_INLINE SimdFloat simd_min(SimdFloat a, SimdFloat b) {
    return simd_choose(a < b, a, b);
}

SIMD_INLINE SimdFloat simd_max(SimdFloat a, SimdFloat b) {
    return simd_choose(a > b, a, b);
}

SIMD_INLINE unsigned simd_bits(SimdMask mask) {
    return (unsigned)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
}

SIMD_INLINE SimdFloat simd_repeat_xy(SimdFloat records) {
    return (SimdFloat){records[0], records[1], records[0], records[1]};
}

SIMD_INLINE SimdRecords simd_gather(const float *records, const uint32_t *index) {
    const float *a = records + index[0], *b = records + index[1];
    const float *c = records + index[2], *d = records + index[3];
    return (SimdRecords){{a[0], b[0], c[0], d[0]},
                         {a[1], b[1], c[1], d[1]},
                         {a[2], b[2], c[2], d[2]},
                         {a[3], b[3], c[3], d[3]}};
}

SIMD_INLINE void simd_scatter(float *records, const uint32_t *index, SimdRecords fields) {
    for (int i = 0; i < SIMD_WIDTH; i++) {
        simd_store(records + index[i],
                   (SimdFloat){fields.x[i], fields.y[i], fields.z[i], fields.w[i]});
    }
}

#endif
