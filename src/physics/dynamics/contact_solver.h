/* The contact solver. Each kernel_*.c compiles it for one instruction set.
 *
 * The method is Soft Step (Catto, "Solver2D", 2024): in each substep, start from the last impulses,
 * solve once with contacts as damped springs, move, and solve again without the springs, which
 * takes back the speed that they added. A contact whose bodies are still apart only keeps them from
 * closing more than the gap. Bounces come first, as whole impulses between two bodies, because each
 * then keeps momentum and cannot add energy. */
#pragma once

#include "physics/dynamics/contact_solver_turning.h"

#define CONTACT_HERTZ 120.0
#define CONTACT_DAMPING 10.0
/* Friction and a second point leave less of a margin before a tall stack begins to ring. */
#define TURNING_HERTZ 90.0
#define TURNING_DAMPING 4.0
#define BOUNCE_PASSES 8

static Softness softness_for(double hertz, double damping, double substep) {
    double omega = 2 * PI * hertz, damped = 2 * damping + substep * omega;
    double scale = substep * omega * damped;
    return (Softness){(float)(omega / damped), (float)(scale / (1 + scale)),
                      (float)(1 / (1 + scale))};
}

/* Adds gravity. Returns the largest speed along either axis. */
static float kick(const Solver *solver) {
    float *motions = &solver->motions->vx, fastest = 0;
    const float *kicks = solver->kicks ? &solver->kicks->vx : NULL;
    size_t count = (size_t)solver->slot_count * 4;
    SimdFloat most = {0};
    for (size_t i = 0; i < count; i += SIMD_WIDTH) {
        SimdFloat motion = simd_load(motions + i);
        if (kicks) motion += simd_load(kicks + i);
        simd_store(motions + i, motion);
        most = simd_max(most, simd_max(motion, -motion));
    }
    for (int i = 0; i < SIMD_WIDTH; i++) {
        if (i % 4 < 2 && most[i] > fastest) fastest = most[i];
    }
    return fastest;
}

static void drift(const Solver *solver) {
    float *motions = &solver->motions->vx;
    size_t count = (size_t)solver->slot_count * 4;
    SimdFloat times;
    for (int i = 0; i < SIMD_WIDTH; i++) times[i] = i % 4 < 2 ? 0 : solver->substep;
    for (size_t i = 0; i < count; i += SIMD_WIDTH) {
        SimdFloat motion = simd_load(motions + i);
        simd_store(motions + i, motion + simd_repeat_xy(motion) * times);
    }
}

/* The largest speed that turning gives any point. */
static float fastest_rim(const Solver *solver) {
    float fastest = 0;
    for (uint32_t i = 0; solver->spins && i < solver->slot_count; i++) {
        float speed = fabsf(solver->spins[i].spin) * solver->spins[i].reach;
        fastest = speed > fastest ? speed : fastest;
    }
    return fastest;
}

static void turn(const Solver *solver) {
    float substep = solver->substep;
    for (uint32_t i = 0; solver->spins && i < solver->slot_count; i++)
        solver->spins[i].turn += solver->spins[i].spin * substep;
}

static void find_homes(const Solver *solver) {
    memset(solver->homes, 0, solver->slot_count * sizeof *solver->homes);
    for (uint32_t i = 0; i < solver->home_count; i++) {
        const Batch *batch = &solver->batches[solver->order[i]];
        for (int lane = 0; lane < BATCH_WIDTH; lane++)
            solver->homes[batch->a[lane] / 4] = solver->homes[batch->b[lane] / 4] = i + 1;
    }
}

/* False if nothing bounced. */
static bool bounce(const Solver *solver) {
    const uint32_t *first = solver->firsts;
    memset(solver->stirred, true, solver->home_count + 1);
    for (int pass = 0; pass < BOUNCE_PASSES; pass++) {
        bool any = false;
        for (int group = SOFT_PLAIN; group <= RIGID_PLAIN; group += 2) {
            any |= bounce_plain(solver, first[group], first[group + 1]);
            any |= bounce_turning(solver, first[group + 1], first[group + 2]);
        }
        if (!any) return pass > 0;
    }
    return true;
}

typedef void Pass(const Solver *solver, uint32_t from, uint32_t to);

static void run_pass(const Solver *solver, Pass *plain, Pass *turning) {
    for (int group = 0; group < GROUP_COUNT; group++)
        (group % 2 ? turning : plain)(solver, solver->firsts[group], solver->firsts[group + 1]);
}

static void run_solver(const Solver *solver) {
    const uint32_t *first = solver->firsts;
    Softness soft = softness_for(CONTACT_HERTZ, CONTACT_DAMPING, solver->substep);
    Softness softer = softness_for(TURNING_HERTZ, TURNING_DAMPING, solver->substep);
    /* Walls do not give, and have the last word, so nothing can be pressed through one. */
    Softness rigid = {softness_for(2 * CONTACT_HERTZ, CONTACT_DAMPING, solver->substep).rate, 1, 0};
    bool bounced = false;
    if (solver->least_threshold < INFINITY) find_homes(solver);
    for (int substep = 0; substep < solver->substeps; substep++) {
        /* Two bodies close at no more than 2 √2 times the largest speed along an axis. */
        float closing = bounced && !solver->kicks ? INFINITY : 3 * kick(solver);
        float least = solver->least_threshold;
        if (closing <= least && least < INFINITY) closing += 2 * fastest_rim(solver);
        bounced = closing > least && bounce(solver);
        run_pass(solver, warm_start_plain, warm_start_turning);
        solve_plain(solver, first[SOFT_PLAIN], first[SOFT_TURNING], soft);
        solve_turning(solver, first[SOFT_TURNING], first[RIGID_PLAIN], softer);
        solve_plain(solver, first[RIGID_PLAIN], first[RIGID_TURNING], rigid);
        solve_turning(solver, first[RIGID_TURNING], first[GROUP_COUNT], rigid);
        drift(solver);
        turn(solver);
        run_pass(solver, relax_plain, relax_turning);
    }
    run_pass(solver, measure_plain, measure_turning);
}
