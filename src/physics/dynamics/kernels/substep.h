/* The solver. Each of the C files in this folder compiles it, and the stages before it, for one
 * instruction set.
 *
 * It takes substeps with soft constraints, as Soft Step does (Catto, "Solver2D", 2024), which in
 * each substep applies the last impulses again, solves, moves the bodies, and relaxes. Here most
 * contacts need only one of those three passes, which pays for more substeps:
 *
 * - The last impulses, with gravity, changed each body's velocity by a known amount. So to apply
 *   them again is to add that amount again: a sum for each body, and no pass over the constraints.
 * - Relaxing takes back the speed that a spring adds as it pushes out an overlap. A steady contact
 *   is only as deep as its load makes it, so it has no such speed, and is not relaxed.
 *
 * A contact whose bodies are apart only keeps them from closing more than the gap (a speculative
 * contact). Bounces come first in each substep. */
#pragma once

#include "physics/collision/grid_scan.h"
#include "physics/dynamics/kernels/collide.h"
#include "physics/dynamics/kernels/joint_batches.h"
#include "physics/dynamics/kernels/predict.h"
#include "physics/dynamics/kernels/prepare.h"
#include "physics/dynamics/kernels/store.h"

/* Walls do not give, and push out an overlap at this share of it in each substep. */
#define RIGID_CORRECTION 0.15F

SIMD_INLINE Pass soft_pass(const Region *region) {
    return (Pass){simd_all(region->soft.rate), simd_all(region->soft.scale),
                  simd_all(1 / region->substep)};
}

SIMD_INLINE void prepare_all(const Step *step, const Region *region, bool turns) {
    const Constraints *constraints = region->constraints;
    const ConstraintGraph *graph = &constraints->contact_graph;
    uint32_t i = 0;
    for (; i < graph->firsts[CONTACT_LIVELY]; i++) {
        BatchItems items = batch_items(region, graph, i);
        prepare_contacts(step, region, contacts_at(constraints, i, turns, true), &items);
        warm_start_contacts(step, contacts_at(constraints, i, turns, true));
    }
    for (; i < graph->firsts[CONTACT_CLASS_COUNT]; i++) {
        BatchItems items = batch_items(region, graph, i);
        prepare_contacts(step, region, contacts_at(constraints, i, turns, false), &items);
        warm_start_contacts(step, contacts_at(constraints, i, turns, false));
    }
}

static bool begin(const Step *step, const Region *region) {
    Constraints *all = region->constraints;
    const uint32_t *firsts = all->contact_graph.firsts, count = firsts[CONTACT_CLASS_COUNT];
    if (!reserve_batches(all, &all->contacts, count, sizeof(ContactBatch)) ||
        !reserve_batches(all, &all->arms, region->turns ? count : 0, sizeof(ArmBatch)) ||
        !reserve_batches(all, &all->impacts, count - firsts[CONTACT_LIVELY], sizeof(ImpactBatch)) ||
        !reserve_batches(all, &all->joints, all->joint_graph.firsts[FAMILY_COUNT],
                         sizeof(JointBatch))) {
        return false;
    }
    Pass pass = soft_pass(region);
    prepare_joints(step, region);
    pose_joints(step, region);
    pass_over_joints(step, region, &pass, JOINTS_WARM_START);
    region->turns ? prepare_all(step, region, true) : prepare_all(step, region, false);
    return true;
}

SIMD_INLINE void bounce_all(const Step *step, const Region *region, bool turns) {
    const Constraints *constraints = region->constraints;
    const ConstraintGraph *graph = &constraints->contact_graph;
    bool any = true;
    for (int pass = 0; any && pass < region->bounce_passes; pass++) {
        any = false;
        for (uint32_t i = graph->firsts[CONTACT_LIVELY]; i < graph->firsts[CONTACT_CLASS_COUNT];
             i++)
            any |=
                bounce_contacts(step, contacts_at(constraints, i, turns, false), region->substep);
    }
}

/* A batch's arithmetic is one long chain. Measuring the next batch before this one is stored gives
 * the processor something to do meanwhile. */
SIMD_INLINE void solve_steady(const Step *step, const Region *region, bool turns) {
    const Constraints *constraints = region->constraints;
    uint32_t count = constraints->contact_graph.firsts[CONTACT_LIVELY];
    if (!count) return;
    Pass pass = soft_pass(region);
    Points gaps = measure_gaps(step, contacts_at(constraints, 0, turns, true));
    for (uint32_t i = 0; i < count; i++) {
        Contacts c = contacts_at(constraints, i, turns, true);
        BodyPair v;
        solve_contacts(step, c, &pass, gaps, &v);
        if (i + 1 < count) gaps = measure_gaps(step, contacts_at(constraints, i + 1, turns, true));
        scatter_pair(step->velocities.items, c, v);
    }
}

SIMD_INLINE void solve_all(const Step *step, const Region *region, bool turns) {
    const Constraints *constraints = region->constraints;
    const ConstraintGraph *graph = &constraints->contact_graph;
    Pass pass = soft_pass(region);
    solve_steady(step, region, turns);
    for (uint32_t i = graph->firsts[CONTACT_LIVELY]; i < graph->firsts[CONTACT_CLASS_COUNT]; i++) {
        if (i == graph->firsts[CONTACT_RIGID]) {
            pass.rate *= RIGID_CORRECTION * (1 - LEAK) / (STIFFNESS * LEAK);
            pass.scale = simd_all(1);
        }
        Contacts c = contacts_at(constraints, i, turns, false);
        BodyPair v;
        if (solve_contacts(step, c, &pass, kept_gaps(c), &v))
            scatter_pair(step->velocities.items, c, v);
    }
}

/* Follows each move of the bodies. The measuring keeps one batch ahead, as in `solve_steady`. */
SIMD_INLINE void relax_all(const Step *step, const Region *region, bool turns, bool is_late) {
    const Constraints *constraints = region->constraints;
    const uint32_t *firsts = constraints->contact_graph.firsts, end = firsts[CONTACT_CLASS_COUNT];
    Pass pass = soft_pass(region);
    for (uint32_t i = firsts[CONTACT_LIVELY]; i <= end; i++) {
        if (i < end) {
            Contacts next = contacts_at(constraints, i, turns, false);
            keep_gaps(next, measure_gaps(step, next));
        }
        if (i > firsts[CONTACT_LIVELY])
            relax_contacts(step, contacts_at(constraints, i - 1, turns, false), &pass, is_late);
    }
}

static void relax(const Step *step, const Region *region, bool is_late) {
    region->turns ? relax_all(step, region, true, is_late)
                  : relax_all(step, region, false, is_late);
}

SIMD_INLINE void move_slots(const Step *step, uint32_t first, uint32_t count, float substep) {
    float *positions = (float *)&step->positions.items[first];
    const float *velocities = (float *)&step->velocities.items[first];
    size_t i = 0, end = 4 * (size_t)count;
    for (; i + SIMD_WIDTH <= end; i += SIMD_WIDTH)
        simd_store(positions + i, simd_load(positions + i) + simd_load(velocities + i) * substep);
    for (; i < end; i += 4)
        f32x4_store(positions + i,
                    f32x4_load(positions + i) + f32x4_load(velocities + i) * substep);
}

/* Starts the next substep from the velocities that the same forces would give. */
SIMD_INLINE void repeat_forces(const Step *step, uint32_t first, uint32_t count) {
    float *velocities = (float *)&step->velocities.items[first],
          *previous = (float *)&step->previous.items[first];
    size_t i = 0, end = 4 * (size_t)count;
    for (; i + SIMD_WIDTH <= end; i += SIMD_WIDTH) {
        SimdFloat now = simd_load(velocities + i);
        simd_store(velocities + i, now + (now - simd_load(previous + i)));
        simd_store(previous + i, now);
    }
    for (; i < end; i += 4) {
        F32x4 now = f32x4_load(velocities + i);
        f32x4_store(velocities + i, now + (now - f32x4_load(previous + i)));
        f32x4_store(previous + i, now);
    }
}

/* The seams of an island are solved before its strips in each substep. The strips then move all the
 * bodies, so the seams are relaxed only at the start of the next. */
SIMD_INLINE void run_substep(const Step *step, const Region *region, int index, bool turns) {
    Pass pass = soft_pass(region);
    if (region->is_seam && index > 0) {
        pose_joints(step, region);
        relax(step, region, true);
    }
    bounce_all(step, region, turns);
    solve_joints(step, region, &pass);
    solve_all(step, region, turns);
    if (region->is_seam) return;
    move_slots(step, region->first_slot, region->body_count, region->substep);
    move_slots(step, region->still_slot + 1, region->wall_count, region->substep);
    pose_joints(step, region);
    relax_joints(step, region, &pass);
    relax(step, region, false);
    if (index + 1 < region->substeps) repeat_forces(step, region->first_slot, region->body_count);
}

static void substep(const Step *step, const Region *region, int index) {
    region->turns ? run_substep(step, region, index, true)
                  : run_substep(step, region, index, false);
}

SIMD_INLINE void finish_all(const Step *step, const Region *region, bool turns) {
    const Constraints *constraints = region->constraints;
    const ConstraintGraph *graph = &constraints->contact_graph;
    if (region->is_seam) relax(step, region, false);
    uint32_t i = 0;
    for (; i < graph->firsts[CONTACT_LIVELY]; i++) {
        BatchItems items = batch_items(region, graph, i);
        store_contacts(step, region, contacts_at(constraints, i, turns, true), &items);
    }
    for (; i < graph->firsts[CONTACT_CLASS_COUNT]; i++) {
        BatchItems items = batch_items(region, graph, i);
        store_contacts(step, region, contacts_at(constraints, i, turns, false), &items);
    }
}

static void finish(const Step *step, Region *region) {
    region->turns ? finish_all(step, region, true) : finish_all(step, region, false);
    store_joints(step, region);
}

#define KERNELS                                                                                    \
    { SIMD_WIDTH, predict, grid_find_pairs, collide_circles, collide_hulls, begin, substep, finish }
