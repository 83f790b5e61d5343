/* The contact solver's data, laid out for vectors, and its entry points.
 *
 * A contact is a plane that two bodies must not cross during one step. The solver knows a body only
 * as a slot, with its velocity and how far it has come since the step began, so floats are enough
 * however far away it is. Slot 0 stands for everything that does not move. Impulses are measured by
 * the change that they make to the pair's relative speed. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define BATCH_WIDTH 8

typedef struct Motion {
    float vx, vy, dx, dy;
} Motion;

/* Contacts that share no dynamic body. Unused lanes are zero. */
typedef struct Batch {
    uint32_t a[BATCH_WIDTH], b[BATCH_WIDTH];          /* Slots, times four. */
    float nx[BATCH_WIDTH], ny[BATCH_WIDTH];           /* From b to a. */
    float share_a[BATCH_WIDTH], share_b[BATCH_WIDTH]; /* Of an impulse, by mass. */
    float push[BATCH_WIDTH], grip[BATCH_WIDTH]; /* The normal and tangent impulse of a substep. */
    float gap[BATCH_WIDTH]; /* At the start of the step; the solver leaves that at the end. */
    float friction[BATCH_WIDTH];
    float peak[BATCH_WIDTH]; /* The largest push. */
} Batch;

/* The part of a batch that only bounces need. */
typedef struct Bounces {
    float restitution[BATCH_WIDTH];
    float threshold[BATCH_WIDTH]; /* Slower contacts do not bounce. */
    float lean[BATCH_WIDTH];      /* What half a substep of gravity adds to the normal speed. */
    float speed[BATCH_WIDTH];     /* The closing speed of the hardest bounce, or zero. */
} Bounces;

typedef struct Solver {
    Motion *motions;
    const Motion *kicks; /* What gravity adds to each slot in a substep, or NULL for nothing. */
    uint32_t slot_count; /* Even. */
    Batch *batches;
    Bounces *bounces;
    const uint32_t *order; /* Of the batches. Those from `first_rigid` on are against walls. */
    uint32_t batch_count, first_rigid;
    int substeps;
    float substep;         /* Seconds. */
    float least_threshold; /* Of the contacts that can bounce, or INFINITY. */
} Solver;

/* Each runs a whole step, and all give the same bits. The last two exist only on x86-64. */
void solver_run_portable(const Solver *solver);
void solver_run_sse2(const Solver *solver);
void solver_run_avx2(const Solver *solver);
