/* The solver's constraints, laid out for vectors. A batch holds SIMD_WIDTH constraints that share
 * no dynamic body. Its unused lanes name a slot that never moves. Impulses are those of one
 * substep. */
#pragma once

#include "physics/dynamics/pipeline.h"
#include "physics/simd.h"

/* What every contact needs. The normal points from b to a. */
typedef struct ContactBatch {
    uint32_t a[SIMD_WIDTH], b[SIMD_WIDTH]; /* Slots, times four. */
    Lanes nx, ny, inverse_mass_a, inverse_mass_b;
    Lanes gap, normal_mass, normal_impulse; /* Of the first point. Gaps are those at the start. */
    Lanes friction, tangent_impulse;
} ContactBatch;

/* What a contact also needs if a body can turn. Both points lie on one tangent, so they share one
 * friction impulse. An arm is the torque of a unit of normal impulse, and a lever that of a unit of
 * tangent impulse. */
typedef struct ArmBatch {
    Lanes arm_a[2], arm_b[2];
    Lanes second_gap, second_mass, second_impulse;
    /* The impulse that one point loses for each unit that the other gains, and one over the
     * determinant that these two make. */
    Lanes coupling[2], gain;
    Lanes inverse_inertia_a, inverse_inertia_b;
    Lanes lever_a, lever_b, tangent_mass;
    Lanes drag[2]; /* The tangent impulse that is lost for each unit that a point gains. */
} ArmBatch;

/* What a contact also needs unless it is steady. */
typedef struct ImpactBatch {
    Lanes gaps[2];     /* As they are now. */
    Lanes peak, total; /* The largest normal impulse of any substep, and the sum of all. */
    Lanes restitution;
    Lanes threshold;    /* A slower impact does not bounce. Infinite if none does. */
    Lanes lean;         /* What half a substep of acceleration adds to the normal speed. */
    Lanes bounce_speed; /* The closing speed of the hardest bounce, or zero. */
    Lanes surface_speed, rolling_limit, rolling_impulse;
    _Alignas(SimdFloat) bool bounces; /* Whether any lane can. */
    bool rolls;
} ImpactBatch;

typedef struct JointBatch {
    uint32_t a[SIMD_WIDTH], b[SIMD_WIDTH];
    Lanes inverse_mass_a, inverse_mass_b, inverse_inertia_a, inverse_inertia_b;
    Lanes mass; /* One over the sum of the inverse masses. */
    /* At the start of the step: from each centre of mass to its anchor, from a's anchor to b's, and
     * the angle between the bodies. */
    Lanes anchor_a[2], anchor_b[2], apart[2], angle;
    /* The same as they are now. */
    Lanes now_a[2], now_b[2], now_apart[2], now_angle;
    /* For a pivot, the impulse for each unit of velocity at the anchors: xx, xy and yy. For the
     * others, the direction of the axis, and then the length of a distance. */
    Lanes frame[3];
    Lanes applied[4]; /* By the last substep: the linear impulse on b, and both angular ones. */
    Lanes total[2];   /* The sum of the linear impulses of all substeps. */
    Lanes impulses[ROW_COUNT];
    Lanes rate, scale, max_impulse; /* Of a pivot's point, or of a line's angle. */
    Lanes max_bias;                 /* The fastest that the point or the spring is corrected. */
    Lanes spring_rate, spring_gain; /* A softness with a `scale` of gain / (gain + 1). */
    Lanes motor_speed, max_motor_impulse;
    Lanes lower, upper; /* For a distance, `lower` is the length at rest. */
    Lanes axis[2];
    SimdMask traits;
    SimdMask to_relax; /* The lanes whose limits are to be relaxed in this substep. */
    uint8_t family;
    uint8_t rows;      /* A bit for each optional row that some lane uses. */
    bool limits_point; /* Some lane is a grab with a greatest force. */
} JointBatch;

/* What the graph says of one batch. */
typedef struct BatchItems {
    const uint32_t *items, *a, *b;
    SimdMask used;
} BatchItems;

SIMD_INLINE BatchItems batch_items(const Region *region, const ConstraintGraph *graph,
                                   uint32_t index) {
    size_t first = (size_t)index * SIMD_WIDTH;
    const uint32_t *a = graph->a.items + first;
    return (BatchItems){graph->items.items + first, a, graph->b.items + first,
                        simd_load_indices(a) != (int32_t)(4 * region->still_slot)};
}

/* The lanes in use are the first. */
SIMD_INLINE unsigned used_count(const BatchItems *items) {
    return (unsigned)__builtin_ctz(~simd_bits(items->used));
}

/* Makes room in one of the arrays of `Constraints`. */
SIMD_INLINE bool reserve_batches(Constraints *constraints, BatchMemory *memory, size_t count,
                                 size_t size) {
    return array_reserve(&constraints->pool, memory, count * (size / sizeof(float)));
}
