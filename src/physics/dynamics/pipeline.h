/* The working memory of a step, and its stages. `world_step` runs them in this order:
 *
 *   predict.c            each awake body's path, as if nothing were in its way
 *   *_contacts.c         the planes that pairs near those paths must not cross
 *   constraint_graph.c   colours the contacts, and packs them for vector instructions
 *   contact_solver.h     solves them, in substeps
 *   contact_events.c     reports begins and ends, and keeps impulses for the next step
 *   finalize.c           moves the bodies
 *   energy_clamp.c       takes back energy that a group has gained
 *   continuous.c         stops bodies that were knocked off their paths at walls
 *   sleep.c              puts still groups to sleep
 *
 * The memory is kept from step to step, so a steady step allocates none. */
#pragma once

#include "physics/collision/grid.h"
#include "physics/collision/manifold.h"
#include "physics/dynamics/solver.h"
#include "physics/simd.h"
#include "physics/state.h"

/* Contacts of one colour share no dynamic body. Those against walls take the last colours. */
#define COLOR_COUNT 64
#define FIRST_RIGID_COLOR 48

/* What a step needs of an awake body, in one cache line. Pairs come in the order of their places,
 * so this is what is read at random; the bodies themselves are only read in order. */
typedef struct BodySim {
    Vec2 position;
    float width, height; /* A circle's radius is `width`, and its height is zero. */
    float path[2];       /* As planned. */
    float inverse_mass, restitution, friction, gravity_scale;
    float margin;
    BodyId id;
    uint32_t slot; /* Zero until it has a contact. */
    bool supported, touching;
    uint8_t traits;
} BodySim;

enum {
    SIM_CHOOSY = 1, /* It ignores a layer or is one-way, so its pairs need a look at the body. */
    SIM_SHAPED = 2, /* It has a hull, so its position and size do not give its shape. */
    SIM_ROTATES = 4,
    SIM_NEAR_WALL = 8, /* Its path comes near the bounds of a static or kinematic body. */
};

/* A body is being crushed once this share of its girth is inside a static or kinematic one. */
#define CRUSHED (1.0 / 16)

/* A plane between a dynamic body and another. */
typedef struct ContactPlane {
    Vec2 normal; /* Towards the dynamic body. */
    double gap;  /* Along the normal, at the start of the step. */
    double time; /* The fraction of the step at which they meet, or are nearest. */
} ContactPlane;

/* Two shapes at the fraction of the step at which they meet, or are nearest. */
typedef struct TimeOfImpact {
    Manifold manifold;
    Vec2 origin; /* Of its points. */
    double time;
    bool late; /* They were found to be apart before then. */
} TimeOfImpact;

/* A contact that can turn a body, in the terms of `Anchors`. */
typedef struct ContactConstraint {
    ContactPlane plane;
    int count;
    double gaps[2], arms_a[2], arms_b[2], lever_a, lever_b;
    Vec2 shift;
    double slack;
    double radius; /* Of the larger circle, or zero. */
    /* For its event. */
    Vec2 point;
    double closing; /* In the whole step. */
} ContactConstraint;

/* A contact with a static or kinematic body, until those behind others are sorted out. */
typedef struct Nearby {
    ContactPlane contact;
    BodyId id;
    Convex shape; /* The obstacle's, at the start of the step. */
    Vec2 motion;
    bool flat; /* The contact is with a face. */
    bool decided;
    bool hidden; /* It has taken the normal of a surface in front of it. */
    bool swings; /* A box or polygon turns, so it has a meeting. */
    TimeOfImpact meeting;
} Nearby;

/* What a solver's slot stands for. */
typedef struct Slot {
    uint64_t colors; /* Those of its contacts. */
    uint32_t sim;    /* NO_INDEX unless it is a dynamic body. */
    bool pressed;    /* A contact changed its path. */
    bool sprung;     /* And not only by a bounce. */
    bool supported;  /* A contact holds it up at the end. */
    bool sunk;       /* It has been pressed into a static or kinematic body. */
} Slot;

/* The part of a batch that the solver does not read. */
typedef struct BatchNotes {
    BodyId a[BATCH_WIDTH], b[BATCH_WIDTH];
    uint32_t touch[BATCH_WIDTH];
    float time[BATCH_WIDTH];
    uint8_t count, color;
    uint8_t may_touch; /* A bit for each lane whose bodies both have touches. */
    bool turns;
} BatchNotes;

/* Likewise, for a batch that turns. */
typedef struct TurnNotes {
    Vec2 point[BATCH_WIDTH];
    float speed[BATCH_WIDTH];
} TurnNotes;

/* Where a moved kinematic body ends the whole step. */
typedef struct Goal {
    Vec2 position;
    double angle;
} Goal;

/* A body that strayed from its plan. */
typedef struct FastBody {
    BodyId id;
    bool far; /* By enough to have passed through a dynamic body. */
} FastBody;

/* How a group turns as a whole. Places are from `origin`. */
typedef struct GroupRotation {
    Vec2 origin, moment;
    double inertia, momentum;
    uint32_t members, rotating;
} GroupRotation;

/* The energy of some bodies that a step has pressed on, doubled. */
typedef struct EnergyBudget {
    Vec2 momentum;
    double mass;
    double allowed; /* What they began with, and gravity's work. */
    double stored;  /* In their contacts' springs. */
    double held;    /* What they ended with. */
    float drive;    /* The speed of the fastest kinematic body that pressed on them. */
    bool crushed;   /* One of them is being crushed. */
    bool anchored;  /* A static or kinematic body did. */
} EnergyBudget;

struct Step {
    VectorPath path;
    uint32_t serial;
    double dt, substep, rate; /* `rate` is one over dt. */
    int substeps, parts_left;
    float impulse_scale; /* This substep's length over the last one's. */
    float least_threshold;
    uint32_t confirmed; /* How many live touches it has found again. */
    bool any_deep;      /* Some body is deep inside another. */
    bool any_still;     /* Some body has been still for long enough to sleep. */

    ARRAY(BodySim) sims; /* In the order of `World.awake`. */
    Grid grid;           /* Of the fliers. */
    ARRAY(Nearby) nearby;
    ARRAY(Slot) slots;
    ARRAY(Motion) motions, kicks;
    ARRAY(Spin) spins; /* Kept only in a world that has figures. */
    ARRAY(Batch) batches;
    ARRAY(Anchors) arms;
    ARRAY(TurnNotes) turn_notes;
    ARRAY(Bounces) bounces;
    ARRAY(BatchNotes) notes;
    IndexList order, homes;
    ARRAY(bool) stirred;
    /* The next lane to fill in each colour, plain and turning, counting through all batches. */
    uint32_t open[2][COLOR_COUNT];
    ARRAY(FastBody) strays;
    ARRAY(EnergyBudget) accounts; /* One for each group. */
    ARRAY(GroupRotation) whirls;  /* Likewise, in a world that has figures. */
    EnergyBudget total;
    IndexList groups; /* By slot. */
    ARRAY(Goal) goals;
};

/* NULL if there is no memory. */
Step *step_create(Pool *pool);

/* `step` may be NULL. */
void step_destroy(Step *step, Pool *pool);

static inline Convex sim_shape(const World *world, const BodySim *sim) {
    Vec2 at = sim->position;
    if (sim->height == 0) return convex_circle(at, sim->width);
    if (sim->traits & SIM_SHAPED) return body_convex(body_at(world, sim->id));
    return convex_box((Aabb){at, {at.x + sim->width, at.y + sim->height}});
}

static inline double sim_min_extent(const World *world, const BodySim *sim) {
    if (sim->traits & SIM_SHAPED) return body_min_extent(body_at(world, sim->id));
    return sim->height == 0 ? 2.0 * sim->width : lesser(sim->width, sim->height);
}

static inline Vec2 sim_path(const BodySim *sim) {
    return (Vec2){sim->path[0], sim->path[1]};
}

static inline Vec2 sim_gravity(const World *world, const BodySim *sim) {
    return vec2_scale(world->def.gravity, sim->gravity_scale);
}

/* At the start of the step. */
static inline Vec2 sim_velocity(const World *world, const BodySim *sim) {
    return vec2_sub(vec2_scale(sim_path(sim), world->step->rate),
                    vec2_scale(sim_gravity(world, sim), world->step->dt / 2));
}

/* Plans every awake body's path and finds its contacts. False if there is no memory. */
bool predict_step(World *world);

/* The plane for two shapes that do not turn, given the difference of their paths. False if they do
 * not come within `margin`. `flat`, unless NULL, is told whether the plane is a face. */
bool contact_between(const Convex *a, const Convex *b, Vec2 path, double slop, double margin,
                     ContactPlane *contact, bool *flat);

/* Whether `platform`, which is one-way, holds the body up. The normal points towards the body. */
bool contact_lands(const World *world, BodyId id, BodyId platform, Vec2 normal, double gap);

/* Adds the contacts of an awake body with static and kinematic ones. Turning takes it up to
 * `swing` outside its bounds. */
void contacts_find_static(World *world, BodySim *sim, Vec2 path, double margin, double swing);

/* Adds the contacts among the bodies in the grid. */
void contacts_find_dynamic(World *world);

/* Empties the solver. False if there is no memory. */
bool batches_begin(World *world);

void batches_add_pair(World *world, BodySim *a, BodySim *b, const ContactPlane *contact);
void batches_add_turning_pair(World *world, BodySim *a, BodySim *b,
                              const ContactConstraint *leverage);

/* `id` is static or kinematic, and is taken to stay in its place unless it `moves`. */
void batches_add_static(World *world, BodySim *sim, BodyId id, bool moves,
                        const ContactPlane *contact);
void batches_add_turning_static(World *world, BodySim *sim, BodyId id, bool moves,
                                const ContactConstraint *leverage);
void batches_solve(World *world);

/* What a solved lane of a turning batch leaves for `Contact.rolling_impulse`, as seen from its a.
 */
float batch_twist(const Step *step, uint32_t index, unsigned lane);

/* A bit for each lane of a solved batch that bounced or pushed. */
static inline unsigned batch_pressed_lanes(const Step *step, uint32_t index) {
    unsigned bits = 0;
    for (int at = 0; at < BATCH_WIDTH; at += SIMD_WIDTH) {
        SimdFloat peak = simd_load(step->batches.items[index].peak + at);
        bits |= simd_bits(peak + simd_load(step->bounces.items[index].speed + at) > 0) << at;
    }
    return bits;
}

/* Joins the slots of dynamic bodies that have contacts with each other, by union-find. `groups`
 * starts with each slot in its own group, or in that of slot 0, which stays its head. */
void batches_join_groups(const Step *step, uint32_t *groups, bool pressed_only);

static inline uint32_t find_group(uint32_t *groups, uint32_t at) {
    while (groups[at] != at) at = groups[at] = groups[groups[at]];
    return at;
}

/* Turns the solver's results into events, touches and the slots' flags. Bodies must be where they
 * began the step. */
void report_contacts(World *world);

/* Ends the touches that the step did not find again. */
void report_lost_touches(World *world);

/* Moves the awake bodies, lists the strays, and sums the `total` of the pressed ones. */
void finalize_bodies(World *world);

/* Slows the groups of bodies that have more energy than the step gave them. */
void energy_clamp(World *world);

/* Cuts short the paths of the strays, which have already been moved along their `motion`. */
void solve_continuous(World *world);
