/* Several floats at once, in whatever instructions the including file is compiled for: define
 * LANES_PORTABLE first to use none by name. Arithmetic and comparison are C's own operators on the
 * compiler's vector types, each rounded as IEEE 754 says, so every version gives the same bits. */
#pragma once

#include <stdint.h>
#include <string.h>

#if defined(__SSE2__) && !defined(LANES_PORTABLE)
#include <immintrin.h>
#ifdef __AVX2__
#define LANES_AVX2
#else
#define LANES_SSE2
#endif
#endif

#ifdef LANES_AVX2
#define LANE_COUNT 8
#else
#define LANE_COUNT 4
#endif

typedef float Lanes __attribute__((vector_size(4 * LANE_COUNT)));
typedef int32_t LaneMask __attribute__((vector_size(4 * LANE_COUNT)));

/* The fields of LANE_COUNT records of four floats. */
typedef struct LaneRecords {
    Lanes x, y, z, w;
} LaneRecords;

#define LANES_INLINE static inline __attribute__((always_inline))

LANES_INLINE Lanes lanes_load(const float *from) {
    Lanes lanes;
    memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

LANES_INLINE void lanes_store(float *to, Lanes lanes) {
    memcpy(to, &lanes, sizeof lanes);
}

LANES_INLINE Lanes lanes_all(float value) {
    return value - (Lanes){0};
}

/* `value` where the mask is set, and zero elsewhere. */
LANES_INLINE Lanes lanes_keep(LaneMask mask, Lanes value) {
    return (Lanes)(mask & (LaneMask)value);
}

LANES_INLINE Lanes lanes_choose(LaneMask mask, Lanes yes, Lanes no) {
    return (Lanes)((mask & (LaneMask)yes) | (~mask & (LaneMask)no));
}

#if defined(LANES_AVX2) || defined(LANES_SSE2)

#ifdef LANES_AVX2
#define X86(name) _mm256_##name##_ps

LANES_INLINE Lanes load_row(const float *records, const uint32_t *index) {
    return _mm256_loadu2_m128(records + index[4], records + index[0]);
}

LANES_INLINE void store_row(float *records, const uint32_t *index, Lanes row) {
    _mm256_storeu2_m128(records + index[4], records + index[0], row);
}
#else
#define X86(name) _mm_##name##_ps

LANES_INLINE Lanes load_row(const float *records, const uint32_t *index) {
    return lanes_load(records + *index);
}

LANES_INLINE void store_row(float *records, const uint32_t *index, Lanes row) {
    lanes_store(records + *index, row);
}
#endif

LANES_INLINE Lanes lanes_min(Lanes a, Lanes b) {
    return X86(min)(a, b);
}

LANES_INLINE Lanes lanes_max(Lanes a, Lanes b) {
    return X86(max)(a, b);
}

/* One bit for each lane. */
LANES_INLINE unsigned lanes_bits(LaneMask mask) {
    return (unsigned)X86(movemask)((Lanes)mask);
}

/* Each record's x and y, in place of its z and w as well. */
LANES_INLINE Lanes lanes_repeat_xy(Lanes records) {
    return X86(shuffle)(records, records, 0x44);
}

LANES_INLINE LaneRecords transpose(LaneRecords in) {
    Lanes a = X86(unpacklo)(in.x, in.y), b = X86(unpacklo)(in.z, in.w);
    Lanes c = X86(unpackhi)(in.x, in.y), d = X86(unpackhi)(in.z, in.w);
    return (LaneRecords){X86(shuffle)(a, b, 0x44), X86(shuffle)(a, b, 0xee),
                         X86(shuffle)(c, d, 0x44), X86(shuffle)(c, d, 0xee)};
}

/* Reads the records that start at `records + index[lane]`. */
LANES_INLINE LaneRecords lanes_gather(const float *records, const uint32_t *index) {
    return transpose((LaneRecords){load_row(records, index), load_row(records, index + 1),
                                   load_row(records, index + 2), load_row(records, index + 3)});
}

LANES_INLINE void lanes_scatter(float *records, const uint32_t *index, LaneRecords fields) {
    LaneRecords rows = transpose(fields);
    store_row(records, index, rows.x);
    store_row(records, index + 1, rows.y);
    store_row(records, index + 2, rows.z);
    store_row(records, index + 3, rows.w);
}

#else

LANES_INLINE Lanes lanes_min(Lanes a, Lanes b) {
    return lanes_choose(a < b, a, b);
}

LANES_INLINE Lanes lanes_max(Lanes a, Lanes b) {
    return lanes_choose(a > b, a, b);
}

LANES_INLINE unsigned lanes_bits(LaneMask mask) {
    return (unsigned)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
}

LANES_INLINE Lanes lanes_repeat_xy(Lanes records) {
    return (Lanes){records[0], records[1], records[0], records[1]};
}

LANES_INLINE LaneRecords lanes_gather(const float *records, const uint32_t *index) {
    const float *a = records + index[0], *b = records + index[1];
    const float *c = records + index[2], *d = records + index[3];
    return (LaneRecords){{a[0], b[0], c[0], d[0]},
                         {a[1], b[1], c[1], d[1]},
                         {a[2], b[2], c[2], d[2]},
                         {a[3], b[3], c[3], d[3]}};
}

LANES_INLINE void lanes_scatter(float *records, const uint32_t *index, LaneRecords fields) {
    for (int i = 0; i < LANE_COUNT; i++) {
        lanes_store(records + index[i],
                    (Lanes){fields.x[i], fields.y[i], fields.z[i], fields.w[i]});
    }
}

#endif
