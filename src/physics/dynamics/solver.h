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

/* Beside each motion, when some contact turns a body. */
typedef struct Spin {
    float spin, turn;
    float
        inverse_inertia; /* Its mass over its moment of inertia; zero if contacts do not turn it. */
    float reach;         /* From its centre to its farthest point. */
} Spin;

/* Contacts that share no dynamic body. Unused lanes are zero. */
typedef struct Batch {
    uint32_t a[BATCH_WIDTH], b[BATCH_WIDTH];          /* Slots, times four. */
    float nx[BATCH_WIDTH], ny[BATCH_WIDTH];           /* From b to a. */
    float share_a[BATCH_WIDTH], share_b[BATCH_WIDTH]; /* Of an impulse, by mass. */
    float normal_impulse[BATCH_WIDTH],
        tangent_impulse[BATCH_WIDTH]; /* The normal and tangent impulse of a substep. */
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

/* The gap of a second point that is not there. */
#define NO_POINT 1e20F

/* The part of a batch that only turning needs. The batch's own push is that of both points. */
typedef struct Anchors {
    float a[2][BATCH_WIDTH], b[2][BATCH_WIDTH];       /* Of each point's push, about each body. */
    float lever_a[BATCH_WIDTH], lever_b[BATCH_WIDTH]; /* Of the grip. */
    float gap[2][BATCH_WIDTH];
    /* How far a has come from b, along the normal and the tangent, when b's arms are as above; and
     * the most by which they follow it from there. */
    float apart[BATCH_WIDTH], aside[BATCH_WIDTH], slack[BATCH_WIDTH];
    float second[BATCH_WIDTH];                     /* The second point's push. */
    float roll[BATCH_WIDTH], rolling[BATCH_WIDTH]; /* A torque, and its limit for a unit of push. */
} Anchors;

/* The order that batches are solved in. The rigid ones are against walls. */
enum { SOFT_PLAIN, SOFT_TURNING, RIGID_PLAIN, RIGID_TURNING, GROUP_COUNT };

typedef struct Solver {
    Motion *motions;
    Spin *spins;         /* NULL if no batch turns. */
    const Motion *kicks; /* What gravity adds to each slot in a substep, or NULL for nothing. */
    uint32_t slot_count; /* Even. */
    Batch *batches;
    Bounces *bounces;
    Anchors *arms;         /* Those of plain batches are not there. */
    const uint32_t *order; /* Of the batches. */
    uint32_t batch_count, firsts[GROUP_COUNT + 1];
    /* The first batches in order share no dynamic body, so each slot is in at most one of them.
     * That is its home. Restitution skips a home batch unless another contact has changed the
     * velocity of one of its bodies, which marks it as `stirred`. Both lists are the solver's to
     * fill; a home counts from 1. */
    uint32_t home_count, *homes;
    bool *stirred;
    int substeps;
    float substep;         /* Seconds. */
    float least_threshold; /* Of the contacts that can bounce, or INFINITY. */
} Solver;

/* Each runs a whole step, and all give the same bits. The last two exist only on x86-64. */
void solver_run_portable(const Solver *solver);
void solver_run_sse2(const Solver *solver);
void solver_run_avx2(const Solver *solver);
