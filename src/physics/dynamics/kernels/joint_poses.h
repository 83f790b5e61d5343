/* Works out where joints are, each time that their bodies have moved. That waits for no other
 * batch, so it is a pass of its own, which the processor can overlap. */
#pragma once

#include "physics/dynamics/kernels/contacts.h"
#include "physics/dynamics/kernels/vectors.h"

/* Up to this many radians, a short series for a rotation is as exact as a float. */
#define SMALL_TURN 0.25F

/* Taylor's series for the cosine less one, which keeps its precision, and for the sine. */
SIMD_INLINE SimdVec small_rotation(SimdFloat x) {
    SimdFloat squared = x * x;
    return (SimdVec){squared * (squared * (1.0F / 24 - squared * (1.0F / 720)) - 0.5F),
                     x + x * squared * (squared * (1.0F / 120) - 1.0F / 6)};
}

/* The same for any angle. A large one is an eighth of it, doubled three times. */
SIMD_INLINE SimdVec rotation_less_one(SimdFloat angle) {
    SimdMask is_large = simd_less(simd_all(SMALL_TURN), simd_abs(angle));
    if (__builtin_expect(!simd_bits(is_large), 1)) return small_rotation(angle);
    SimdVec large = small_rotation(simd_within(angle * 0.125F, simd_all(1)));
    for (int i = 0; i < 3; i++) {
        SimdFloat twice = large.y + large.y;
        large = (SimdVec){-(twice * large.y), (large.x + 1) * twice};
    }
    return choose_vec(is_large, large, small_rotation(angle));
}

/* A symmetric 2 x 2 matrix. */
typedef struct Symmetric {
    SimdFloat xx, xy, yy;
} Symmetric;

SIMD_INLINE SimdVec times(Symmetric m, SimdVec v) {
    return (SimdVec){m.xx * v.x + m.xy * v.y, m.xy * v.x + m.yy * v.y};
}

/* The impulse for each unit of velocity at the anchors. The masses are divided out first, so that
 * the determinant stays within the range of a float. */
SIMD_INLINE Symmetric point_mass(const JointBatch *batch, SimdVec ra, SimdVec rb) {
    SimdFloat mass = simd_load(batch->mass);
    SimdFloat a = simd_load(batch->inverse_inertia_a) * mass;
    SimdFloat b = simd_load(batch->inverse_inertia_b) * mass;
    SimdFloat xx = a * ra.y * ra.y + b * rb.y * rb.y, yy = a * ra.x * ra.x + b * rb.x * rb.x;
    SimdFloat skew = cross(ra, rb);
    SimdFloat scale = mass / ((xx + yy) + (a * skew * b * skew + 1));
    return (Symmetric){(yy + 1) * scale, (a * ra.x * ra.y + b * rb.x * rb.y) * scale,
                       (xx + 1) * scale};
}

SIMD_INLINE void pose_batch(const Step *step, JointBatch *batch) {
    SimdRecords a = gather_motions(step->positions.items, batch->a);
    SimdRecords b = gather_motions(step->positions.items, batch->b);
    SimdVec turn_a = rotation_less_one(a.z);
    SimdVec swung_a = rotate(load_vec(batch->anchor_a), turn_a);
    SimdVec swung_b = rotate(load_vec(batch->anchor_b), rotation_less_one(b.z));
    SimdVec anchor_a = plus(load_vec(batch->anchor_a), swung_a);
    SimdVec anchor_b = plus(load_vec(batch->anchor_b), swung_b);
    SimdVec apart = plus(load_vec(batch->apart),
                         plus((SimdVec){b.x - a.x, b.y - a.y}, minus(swung_b, swung_a)));
    if (batch->family == FAMILY_PIVOT) {
        Symmetric mass = point_mass(batch, anchor_a, anchor_b);
        store_vec(batch->frame, (SimdVec){mass.xx, mass.xy});
        simd_store(batch->frame[2], mass.yy);
    } else if (batch->family == FAMILY_LINE) {
        store_vec(batch->frame, plus(load_vec(batch->axis), rotate(load_vec(batch->axis), turn_a)));
        /* The line pushes back on a at the place where b's anchor is. */
        anchor_a = plus(anchor_a, apart);
    } else {
        SimdFloat length = simd_sqrt(dot(apart, apart)), inverse = simd_inverse(length);
        store_vec(batch->frame, (SimdVec){apart.x * inverse, apart.y * inverse});
        simd_store(batch->frame[2], length);
    }
    store_vec(batch->now_a, anchor_a);
    store_vec(batch->now_b, anchor_b);
    store_vec(batch->now_apart, apart);
    simd_store(batch->now_angle, simd_load(batch->angle) + (b.z - a.z));
}

static void pose_joints(const Step *step, const Region *region) {
    JointBatch *batches = (JointBatch *)region->constraints->joints.items;
    for (uint32_t i = 0; i < region->constraints->joint_graph.firsts[FAMILY_COUNT]; i++)
        pose_batch(step, &batches[i]);
}
