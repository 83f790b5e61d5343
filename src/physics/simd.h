/* The widest vector of floats that the including file is compiled for: 16 with AVX-512, 8 with
 * AVX2, and otherwise the 4 of f32x4.h.
 *
 * Arithmetic is C's own operators on the compiler's vector types, each rounded as IEEE 754 says and
 * never fused. So every width gives the same bits, provided that no lane's result depends on the
 * other lanes: code may branch on a whole vector only to skip work that would change nothing, even
 * in a lane that has overflowed. */
#pragma once

#include "physics/f32x4.h"

#if defined(__AVX512DQ__)
#define SIMD_WIDTH 16
#elif defined(__AVX2__)
#define SIMD_WIDTH 8
#else
#define SIMD_WIDTH 4
#endif

typedef float SimdFloat __attribute__((vector_size(4 * SIMD_WIDTH)));
/* Each lane is all ones or all zeros. It also serves as a vector of integers. */
typedef int32_t SimdMask __attribute__((vector_size(4 * SIMD_WIDTH)));

/* How a vector is kept in a struct. */
typedef float Lanes[SIMD_WIDTH];

/* The fields of SIMD_WIDTH records of four floats. */
typedef struct SimdRecords {
    SimdFloat x, y, z, w;
} SimdRecords;

/* A row is every fourth of those records, side by side. These move the row that begins with the
 * lane `first`, where `AT(lane)` is the address of that lane's record. SHUFFLE takes the same four
 * floats from each record of two rows. */
#if SIMD_WIDTH == 16

#define SIMD_OPERATION(name) _mm512_##name##_ps
#define FIRST_LANES 0, 1, 2, 3, 4, 5, 6, 7
#define LAST_LANES 8, 9, 10, 11, 12, 13, 14, 15
#define LOAD_ROW(AT, first)                                                                        \
    _mm512_insertf32x4(                                                                            \
        _mm512_insertf32x4(_mm512_castps256_ps512(_mm256_loadu2_m128(AT((first) + 4), AT(first))), \
                           f32x4_load(AT((first) + 8)), 2),                                        \
        f32x4_load(AT((first) + 12)), 3)
#define STORE_ROW(AT, first, row)                                                                  \
    (f32x4_store(AT(first), _mm512_castps512_ps128(row)),                                          \
     f32x4_store(AT((first) + 4), _mm512_extractf32x4_ps(row, 1)),                                 \
     f32x4_store(AT((first) + 8), _mm512_extractf32x4_ps(row, 2)),                                 \
     f32x4_store(AT((first) + 12), _mm512_extractf32x4_ps(row, 3)))
#define SHUFFLE(a, b, i, j, k, l)                                                                  \
    __builtin_shufflevector(a, b, PICK(i, j, k, l, 0), PICK(i, j, k, l, 4), PICK(i, j, k, l, 8),   \
                            PICK(i, j, k, l, 12))

#elif SIMD_WIDTH == 8

#define SIMD_OPERATION(name) _mm256_##name##_ps
#define FIRST_LANES 0, 1, 2, 3
#define LAST_LANES 4, 5, 6, 7
#define LOAD_ROW(AT, first) _mm256_loadu2_m128(AT((first) + 4), AT(first))
#define STORE_ROW(AT, first, row) _mm256_storeu2_m128(AT((first) + 4), AT(first), row)
#define SHUFFLE(a, b, i, j, k, l)                                                                  \
    __builtin_shufflevector(a, b, PICK(i, j, k, l, 0), PICK(i, j, k, l, 4))

#else

#define SIMD_OPERATION(name) f32x4_##name
#define FIRST_LANES 0, 1
#define LAST_LANES 2, 3
#define LOAD_ROW(AT, first) f32x4_load(AT(first))
#define STORE_ROW(AT, first, row) f32x4_store(AT(first), row)
#define SHUFFLE(a, b, i, j, k, l) __builtin_shufflevector(a, b, PICK(i, j, k, l, 0))

#endif

/* The floats 0 to 3 are those of the first row's record, and 4 to 7 those of the second's. */
#define PICK_ONE(i, record) ((record) + (i) % 4 + (i) / 4 * SIMD_WIDTH)
#define PICK(i, j, k, l, record)                                                                   \
    PICK_ONE(i, record), PICK_ONE(j, record), PICK_ONE(k, record), PICK_ONE(l, record)

/* Turns four rows into four fields, or back. */
SIMD_INLINE SimdRecords transpose(SimdRecords in) {
    SimdFloat a = SHUFFLE(in.x, in.y, 0, 4, 1, 5), b = SHUFFLE(in.z, in.w, 0, 4, 1, 5);
    SimdFloat c = SHUFFLE(in.x, in.y, 2, 6, 3, 7), d = SHUFFLE(in.z, in.w, 2, 6, 3, 7);
    return (SimdRecords){SHUFFLE(a, b, 0, 1, 4, 5), SHUFFLE(a, b, 2, 3, 6, 7),
                         SHUFFLE(c, d, 0, 1, 4, 5), SHUFFLE(c, d, 2, 3, 6, 7)};
}

SIMD_INLINE SimdFloat simd_all(float value) {
    return value - (SimdFloat){0};
}

SIMD_INLINE SimdFloat simd_min(SimdFloat a, SimdFloat b) {
    return SIMD_OPERATION(min)(a, b);
}

SIMD_INLINE SimdFloat simd_max(SimdFloat a, SimdFloat b) {
    return SIMD_OPERATION(max)(a, b);
}

SIMD_INLINE SimdFloat simd_sqrt(SimdFloat a) {
    return SIMD_OPERATION(sqrt)(a);
}

SIMD_INLINE SimdMask simd_less(SimdFloat a, SimdFloat b) {
    return a < b;
}

/* One bit for each lane. */
SIMD_INLINE unsigned simd_bits(SimdMask mask) {
#if SIMD_WIDTH == 16
    return _mm512_movepi32_mask((__m512i)mask);
#elif SIMD_WIDTH == 8
    return (unsigned)_mm256_movemask_ps((SimdFloat)mask);
#else
    return f32x4_bits(mask);
#endif
}

SIMD_INLINE SimdFloat simd_choose(SimdMask mask, SimdFloat yes, SimdFloat no) {
#if SIMD_WIDTH == 16
    return (SimdFloat)_mm512_ternarylogic_epi32((__m512i)mask, (__m512i)yes, (__m512i)no, 0xca);
#elif SIMD_WIDTH == 8
    return _mm256_blendv_ps(no, yes, (SimdFloat)mask);
#else
    return f32x4_choose(mask, yes, no);
#endif
}

#define SIMD_ZERO ((SimdFloat){0})

SIMD_INLINE SimdFloat simd_load(const float *from) {
    SimdFloat value;
    memcpy(&value, from, sizeof value);
    return value;
}

SIMD_INLINE void simd_store(float *to, SimdFloat value) {
    memcpy(to, &value, sizeof value);
}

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

#define LOAD_RECORDS(AT)                                                                           \
    transpose((SimdRecords){LOAD_ROW(AT, 0), LOAD_ROW(AT, 1), LOAD_ROW(AT, 2), LOAD_ROW(AT, 3)})
#define AT_INDEX(lane) (records + index[lane])
#define AT_POINTER(lane) (from[lane] + at)

/* Has the compiler read a list of places afresh. It would otherwise keep them from an earlier
 * gather, in more registers than there are. */
#define UNREMEMBER(list) __asm__ volatile("" : "+r"(list))

/* Reads the records that start at `records + index[lane]`. */
SIMD_INLINE SimdRecords simd_gather(const float *records, const uint32_t *index) {
    UNREMEMBER(index);
    return LOAD_RECORDS(AT_INDEX);
}

/* Reads the records that start at `from[lane] + at`. */
SIMD_INLINE SimdRecords simd_gather_from(const float *const *from, size_t at) {
    UNREMEMBER(from);
    return LOAD_RECORDS(AT_POINTER);
}

SIMD_INLINE void simd_scatter(float *records, const uint32_t *index, SimdRecords fields) {
    SimdRecords rows = transpose(fields);
    UNREMEMBER(index);
    STORE_ROW(AT_INDEX, 0, rows.x);
    STORE_ROW(AT_INDEX, 1, rows.y);
    STORE_ROW(AT_INDEX, 2, rows.z);
    STORE_ROW(AT_INDEX, 3, rows.w);
}

/* Records on their way to places that only some lanes have. */
typedef struct SimdRows {
    Lanes rows[4];
} SimdRows;

SIMD_INLINE void simd_store_rows(SimdRows *to, SimdRecords fields) {
    SimdRecords rows = transpose(fields);
    simd_store(to->rows[0], rows.x);
    simd_store(to->rows[1], rows.y);
    simd_store(to->rows[2], rows.z);
    simd_store(to->rows[3], rows.w);
}

SIMD_INLINE F32x4 simd_record(const SimdRows *from, unsigned lane) {
    return f32x4_load(from->rows[lane % 4] + (lane & ~3U));
}
