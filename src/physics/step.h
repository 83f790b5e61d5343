/* The working memory of a step, and its stages. `world_step` runs them in this order:
 *
 *   plan      each awake body's path, as if nothing were in its way          step.c
 *   find      the planes that pairs near those paths must not cross          contact.c, grid.c
 *   batch     the contacts, for vectors                                      batch.c
 *   solve     in substeps                                                    kernel.h
 *   report    begins and ends, and keep impulses for the next step           batch.c
 *   guard     bodies knocked off their paths, so they pass through nothing   guard.c
 *   sleep     groups that are still                                          sleep.c
 *
 * The memory is kept from step to step, so a steady step allocates none. */
#pragma once

#include "physics/grid.h"
#include "physics/solver.h"
#include "physics/state.h"

/* Contacts of one colour share no dynamic body. Those against walls take the last colours. */
#define COLOR_COUNT 64
#define FIRST_RIGID_COLOR 48

/* A plane between a dynamic body and another. */
typedef struct Contact {
    Vec2 normal; /* Towards the dynamic body. */
    double gap;  /* Along the normal, at the start of the step. */
    double time; /* The fraction of the step at which they meet, or are nearest. */
} Contact;

/* A contact with a static or kinematic body, until those behind others are sorted out. */
typedef struct Nearby {
    Contact contact;
    BodyId id;
    Aabb gap;    /* The bounds of the shapes' difference. */
    Vec2 motion; /* The obstacle's. */
    bool decided;
} Nearby;

/* What a solver's slot stands for. */
typedef struct Slot {
    uint64_t colors; /* Those of its contacts. */
    BodyId id;
    float inverse_mass;
    float threshold; /* The slowest that it bounces. */
    uint32_t group;  /* For sleep. */
    bool pressed;    /* A contact changed its path. */
    bool supported;  /* A contact bears on it at the end. */
    bool sunk;       /* It has been pressed into a wall. */
} Slot;

/* The part of a batch that the solver does not read. */
typedef struct BatchNotes {
    BodyId other[BATCH_WIDTH];
    uint32_t touch[BATCH_WIDTH];
    float time[BATCH_WIDTH];
    uint8_t count, color;
} BatchNotes;

/* A body that strayed from its plan. */
typedef struct Stray {
    BodyId id;
    bool far; /* By enough to have passed through a dynamic body. */
} Stray;

struct Step {
    VectorPath path;
    uint32_t serial;
    double dt, substep;
    int substeps, parts_left;
    float impulse_scale; /* This substep's length over the last one's. */
    float least_threshold;
    uint32_t confirmed; /* How many live touches it has found again. */
    bool any_still;     /* Some body has been still for long enough to sleep. */

    Grid grid;
    ARRAY(Nearby) nearby;
    ARRAY(Slot) slots;
    ARRAY(Motion) motions, kicks;
    ARRAY(Batch) batches;
    ARRAY(Bounces) bounces;
    ARRAY(BatchNotes) notes;
    IndexList order;
    uint32_t open[COLOR_COUNT]; /* The batch being filled in each colour, counting from 1. */
    ARRAY(Stray) strays;
    ARRAY(Vec2) goals; /* Where the moved kinematic bodies end the whole step. */
};

/* NULL if there is no memory. */
Step *step_create(Pool *pool);

/* `step` may be NULL. */
void step_destroy(Step *step, Pool *pool);

/* Where a step looks for a body's contacts. */
static inline Aabb body_reach(const Body *body) {
    return aabb_grown(aabb_swept(body_bounds(body), body->motion), body->margin);
}

/* Adds the contacts of an awake body with static and kinematic ones. */
void contacts_find_fixed(World *world, BodyId id);

/* Adds the contacts among the bodies in the grid. */
void contacts_find_dynamic(World *world);

/* Empties the solver. False if there is no memory. */
bool batches_begin(World *world);

/* `b` is taken to stand still, unless it `moves`. */
void batches_add(World *world, BodyId a, BodyId b, bool moves, const Contact *contact);
void batches_solve(World *world);

/* Turns the solver's results into events, touches and the slots' flags. Bodies must be where they
 * began the step. */
void batches_report(World *world);

/* Ends the touches that the step did not find again. */
void batches_end_lost_touches(World *world);

/* Cuts short the paths of the strays, which have already been moved along their `motion`. */
void guard_strays(World *world);
