/* Fills a region's batches of joints, and takes their results back. joints.h solves them. */
#pragma once

#include "physics/dynamics/joints/ends.h"
#include "physics/dynamics/kernels/joints.h"
#include "physics/prefetch.h"

#include <stddef.h>

/* The joints of a batch, and the poses of their two ends. */
typedef struct JointSources {
    const float *joints[SIMD_WIDTH], *poses[2][SIMD_WIDTH];
    JointPose walls[SIMD_WIDTH]; /* For the ends that are not on awake bodies. */
    uint32_t is_flipped[SIMD_WIDTH];
} JointSources;

#define GATHER_JOINTS(sources, field)                                                              \
    simd_gather_from((sources)->joints, offsetof(Joint, field) / sizeof(float))

SIMD_INLINE const AwakeJoint *awake_joint(const Step *step, uint32_t index) {
    return &step->world->dynamics.awake_joints.items[index];
}

/* Asks the cache for the first `bytes` of the joints of the batch after this one. */
SIMD_INLINE void foresee_joints(const Step *step, const ConstraintGraph *graph, uint32_t index,
                                size_t bytes) {
    if (index + 1 == graph->firsts[FAMILY_COUNT]) return;
    const uint32_t *items = graph->items.items + (size_t)(index + 1) * SIMD_WIDTH;
    for (int lane = 0; lane < SIMD_WIDTH; lane++)
        prefetch_bytes(joint_at(step->world, awake_joint(step, items[lane])->id), bytes);
}

SIMD_INLINE void find_sources(const Step *step, const BatchItems *items, JointSources *sources) {
    for (unsigned lane = 0, count = used_count(items); lane < SIMD_WIDTH; lane++) {
        const AwakeJoint *awake = awake_joint(step, items->items[lane]);
        const Joint *joint = joint_at(step->world, awake->id);
        sources->joints[lane] = (const float *)joint;
        sources->is_flipped[lane] = UINT32_MAX;
        if (awake->sims[0] != NO_INDEX) {
            sources->poses[0][lane] = step->poses.items[awake->sims[0]].centre;
            sources->poses[1][lane] = step->poses.items[awake->sims[1]].centre;
        } else if (lane >= count) {
            sources->poses[0][lane] = sources->poses[1][lane] = sources->poses[0][0];
        } else {
            uint32_t sim = step->joint_links.items[items->items[lane]].a;
            int wall = joint->bodies[0] == step->world->awake.items[sim];
            sources->walls[lane] = joint_wall_pose(step->world, joint, wall);
            sources->poses[wall][lane] = sources->walls[lane].centre;
            sources->poses[!wall][lane] = step->poses.items[sim].centre;
            if (wall) sources->is_flipped[lane] = 0;
        }
    }
}

/* The graph gives a dynamic body first, whichever end of the joint that is. */
SIMD_INLINE void prepare_bodies(const Step *step, JointBatch *batch, const BatchItems *items,
                                const JointSources *sources) {
    SimdMask a = simd_load_indices(items->a), b = simd_load_indices(items->b);
    SimdMask swap = (a ^ b) & simd_load_indices(sources->is_flipped);
    simd_store_indices(batch->a, a ^ swap);
    simd_store_indices(batch->b, b ^ swap);
    SimdRecords first = simd_gather(&step->masses.items->inverse_mass, batch->a);
    SimdRecords second = simd_gather(&step->masses.items->inverse_mass, batch->b);
    simd_store(batch->inverse_mass_a, first.x);
    simd_store(batch->inverse_mass_b, second.x);
    simd_store(batch->mass, simd_inverse(first.x + second.x));
    simd_store(batch->inverse_inertia_a, first.y);
    simd_store(batch->inverse_inertia_b, second.y);
}

SIMD_INLINE void prepare_frames(JointBatch *batch, const JointSources *sources) {
    SimdRecords anchors = GATHER_JOINTS(sources, settings.anchors);
    SimdRecords frame = GATHER_JOINTS(sources, settings.axis);
    SimdRecords centres[2], turns[2];
    SimdVec arms[2] = {{anchors.x, anchors.y}, {anchors.z, anchors.w}};
    for (int i = 0; i < 2; i++) {
        centres[i] = simd_gather_from(sources->poses[i], 0);
        turns[i] = simd_gather_from(sources->poses[i], 4);
        SimdRecords centroid = simd_gather_from(sources->poses[i], 8);
        arms[i] = rotate(minus(arms[i], (SimdVec){centroid.x, centroid.y}),
                         (SimdVec){turns[i].x, turns[i].y});
    }
    SimdRecords a = centres[0], b = centres[1];
    store_vec(batch->anchor_a, arms[0]);
    store_vec(batch->anchor_b, arms[1]);
    store_vec(batch->apart, (SimdVec){((b.x - a.x) + (arms[1].x - arms[0].x)) + (b.z - a.z),
                                      ((b.y - a.y) + (arms[1].y - arms[0].y)) + (b.w - a.w)});
    store_vec(batch->axis, rotate((SimdVec){frame.x, frame.y}, (SimdVec){turns[0].x, turns[0].y}));
    simd_store(batch->angle,
               ((turns[1].z - turns[0].z) - frame.z) + ((turns[1].w - turns[0].w) - frame.w));
}

SIMD_INLINE void prepare_rows(const Region *region, JointBatch *batch, const BatchItems *items,
                              const JointSources *sources) {
    SimdRecords first = GATHER_JOINTS(sources, forces), second = GATHER_JOINTS(sources, forces[4]);
    SimdRecords range = GATHER_JOINTS(sources, settings.lower);
    SimdRecords spring = GATHER_JOINTS(sources, settings.hertz);
    SimdFloat forces[ROW_COUNT] = {first.x, first.y, first.z, first.w, second.x, second.y};
    SimdMask traits = batch->traits = (SimdMask)spring.w & items->used;
    float substep = region->substep;
    batch->rows = 0;
    for (int row = 0; row < ROW_COUNT; row++) {
        SimdMask is_used = has_trait(traits, 1 << row);
        simd_store(batch->impulses[row], simd_keep(is_used, forces[row] * substep));
        if (row >= ROW_SPRING && simd_bits(is_used)) batch->rows |= (uint8_t)(1 << row);
    }

    /* A spring as a soft constraint. One that is too stiff for the substep is as rigid as can be.
     */
    SimdFloat turn = spring.x * (float)(2 * PI) * substep, damped = 2 * spring.y + turn;
    SimdMask is_soft = simd_positive(spring.x) & ~simd_less(simd_all(STIFFNESS), turn * turn);
    SimdFloat rigid_rate = simd_all(region->soft.rate), rigid_scale = simd_all(region->soft.scale);
    SimdFloat rate = simd_choose(is_soft, turn / (damped * substep + TINY), rigid_rate);
    SimdFloat scale = simd_choose(is_soft, turn * damped / (1 + turn * damped), rigid_scale);
    SimdMask is_sprung = has_trait(traits, 1 << ROW_SPRING);
    simd_store(batch->spring_rate, simd_keep(is_sprung, rate));
    simd_store(batch->spring_gain,
               simd_keep(is_sprung, scale / simd_max(1 - scale, simd_all(1e-7F))));

    SimdMask grabs = has_trait(traits, TRAIT_GRABS), rolls = has_trait(traits, TRAIT_ROLLS);
    SimdFloat most = range.w * substep, endless = simd_all(INFINITY);
    simd_store(batch->rate, simd_keep(~rolls, simd_choose(grabs, rate, rigid_rate)));
    simd_store(batch->scale,
               simd_choose(rolls, simd_all(1), simd_choose(grabs, scale, rigid_scale)));
    simd_store(batch->max_impulse, simd_choose(grabs | rolls, most, endless));
    simd_store(batch->max_bias, simd_choose(has_trait(traits, TRAIT_UNHURRIED), endless,
                                            simd_all(JOINT_CORRECTION_SPEED)));
    simd_store(batch->lower, range.x);
    simd_store(batch->upper, range.y);
    simd_store(batch->motor_speed, range.z);
    simd_store(batch->max_motor_impulse, simd_keep(has_trait(traits, 1 << ROW_MOTOR), most));
    batch->limits_point = simd_bits(grabs & simd_less(most, endless)) != 0;
}

static void prepare_joints(const Step *step, const Region *region) {
    const ConstraintGraph *graph = &region->constraints->joint_graph;
    uint8_t family = 0;
    for (uint32_t i = 0; i < graph->firsts[FAMILY_COUNT]; i++) {
        JointBatch *batch = (JointBatch *)region->constraints->joints.items + i;
        BatchItems items = batch_items(region, graph, i);
        JointSources sources;
        while (i >= graph->firsts[family + 1]) family++;
        batch->family = family;
        foresee_joints(step, graph, i, offsetof(Joint, bodies) + CACHE_LINE / 2);
        find_sources(step, &items, &sources);
        prepare_bodies(step, batch, &items, &sources);
        prepare_frames(batch, &sources);
        prepare_rows(region, batch, &items, &sources);
        for (int k = 0; k < 4; k++) simd_store(batch->applied[k], SIMD_ZERO);
        store_vec(batch->total, (SimdVec){SIMD_ZERO, SIMD_ZERO});
    }
}

/* As `note_joint_on`. */
SIMD_INLINE void note_joints_on(const Step *step, const uint32_t *slots, SimdFloat load) {
    SimdRecords notes = simd_gather((const float *)step->notes.items, slots);
    notes.x = simd_max(notes.x, load * JOINT_LOAD_SHARE);
    notes.w = (SimdFloat)((SimdMask)notes.w | SLOT_PRESSED | SLOT_PUSHED |
                          (simd_positive(load) & SLOT_SUPPORTED));
    simd_scatter((float *)step->notes.items, slots, notes);
}

/* Squaring the sides as they are could overflow. */
SIMD_INLINE SimdFloat length_of(SimdVec a) {
    SimdFloat size = extent(a) + TINY;
    SimdVec unit = {a.x / size, a.y / size};
    return size * simd_sqrt(dot(unit, unit));
}

/* As `joint_set_force`. Adding zero turns -0 into 0. */
SIMD_INLINE void store_batch(const Step *step, Region *region, JointBatch *batch,
                             const BatchItems *items) {
    SimdFloat force = length_of(load_vec(batch->total)) * (float)step->rate, forces[ROW_COUNT];
    SimdMask is_finite = simd_less(force, simd_all(INFINITY));
    force = simd_keep(is_finite, force);
    for (int row = 0; row < ROW_COUNT; row++)
        forces[row] =
            simd_keep(is_finite, simd_load(batch->impulses[row]) * (1 / region->substep) + 0);
    SimdRows first, second;
    simd_store_rows(&first, (SimdRecords){forces[0], forces[1], forces[2], forces[3]});
    simd_store_rows(&second, (SimdRecords){forces[4], forces[5], force, SIMD_ZERO});
    bool breaks = false;
    for (unsigned lane = 0, count = used_count(items); lane < count; lane++) {
        Joint *joint = joint_at(step->world, awake_joint(step, items->items[lane])->id);
        F32x4 rest = simd_record(&second, lane);
        f32x4_store(joint->forces, simd_record(&first, lane));
        joint->forces[4] = rest[0];
        joint->forces[5] = rest[1];
        joint->force = rest[2];
        breaks |= rest[2] > joint->break_force;
    }
    region->has_broken_joint |= breaks;
    SimdFloat load = force * (simd_load(batch->inverse_mass_a) + simd_load(batch->inverse_mass_b));
    note_joints_on(step, batch->a, load);
    note_joints_on(step, batch->b, load);
}

static void store_joints(const Step *step, Region *region) {
    const ConstraintGraph *graph = &region->constraints->joint_graph;
    for (uint32_t i = 0; i < graph->firsts[FAMILY_COUNT]; i++) {
        BatchItems items = batch_items(region, graph, i);
        foresee_joints(step, graph, i, 1);
        store_batch(step, region, (JointBatch *)region->constraints->joints.items + i, &items);
    }
    linkages_store(step, region);
}
