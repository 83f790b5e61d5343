/* The stages of a step, and the scratch memory that they share. In order:
 *
 *   predict       each awake body's path, as if nothing were in its way      predict.c
 *   broad phase   the pairs of shapes whose boxes overlap along those paths  broad_phase.c
 *   narrow phase  a manifold for each pair, where the two would meet         narrow_phase.c
 *   islands       the bodies that contacts and joints link, in regions       islands.c
 *   solve         each region, in substeps                                   regions.c
 *   report        begins, ends and broken joints                             report.c
 *   finalize      moves the bodies, and stops any that would pass a wall     finalize.c
 *   sleep         islands that are still                                     rest.c
 *
 * Worker threads share most stages. The work is always cut into the same tasks, and no task reads
 * what another writes, so the result does not depend on how many threads there are.
 *
 * The scratch memory is outside the arena, is shared by all worlds, and is kept so that a steady
 * step allocates nothing. A step reads none of it that it has not written. */
#pragma once

#include "physics/collision/grid.h"
#include "physics/dynamics/solver.h"
#include "physics/dynamics/sweep.h"
#include "physics/state.h"
#include "physics/workers.h"

/* Two shapes touch from when one presses on the other until they are this many pixels apart. */
#define PARTED_GAP 0.1F
/* The `b` of a link to something that does not move. */
#define NO_SIM UINT32_MAX

/* What a step needs of a moving body. Those of awake bodies are in the order of `World.awake`. Each
 * body of `World.moved` then has two: its own, and one for its riders, to whom it only turns. */
typedef struct BodySim {
    _Alignas(64) float velocity[2];
    float spin, inverse_mass;
    float acceleration[2], angular_acceleration, inverse_inertia;
    float path[2], turn; /* As predicted. */
    float load;
    union {
        float inverse_extent; /* Of an awake body: one over its least width. */
        float reach;          /* Of a kinematic body, from its pivot. */
    };
    ShapeId shape; /* Its first. */
    /* The solver keeps its velocity as that of half a substep ago, which makes free fall exact.
     * That would be wrong for a body that a contact or a joint holds. */
    bool lags;
    bool is_jointed;
    bool is_compound, meets_turning_wall;
    bool near_wall; /* It has a pair with a static or kinematic shape that does not move. */
} BodySim;

/* What joints need of an awake body. A `rest` is what the nearest float lacks. */
typedef struct JointPose {
    float centre[2], centre_rest[2];
    float rotation[2], angle, angle_rest;
    float centroid[2], unused[2];
} JointPose;

/* What the narrow phase needs of an awake shape, in one cache line. */
typedef struct Proxy {
    /* The body's centre of mass, as the nearest floats and then what they lack. */
    float centre[2], centre_rest[2];
    float path[2];
    float rotation[2]; /* After `leads_for` of its turn. */
    float radius, min_extent;
    float reach; /* From the centre of mass to the farthest corner of its core. */
    float turn;  /* Zero for a circle around the centre of mass. */
    float friction, restitution;
    union {
        const FloatEdge *edges;
        float half_size[2]; /* Of a CLASS_BOX. */
    };
} Proxy;

/* Shapes of one class go in a batch together, since it costs as much as the one with most corners.
 * In a contact between dynamic bodies, the class of `a` is no later than that of `b`. */
typedef enum ShapeClass {
    CLASS_CIRCLE, /* It is its body's only shape. */
    CLASS_ROUND,  /* Any other circle, or a capsule. */
    CLASS_BOX,    /* It is its body's only shape. */
    CLASS_QUAD,   /* Three or four corners. */
    CLASS_POLYGON,
    CLASS_COUNT
} ShapeClass;

/* The little that the broad phase needs of an awake shape. */
typedef struct ShapeTag {
    uint32_t sim;
    uint8_t class; /* ShapeClass */
    uint8_t corners;
    uint8_t layer;
    uint8_t flags;
} ShapeTag;

enum {
    TAG_MOVED = 1,   /* It has a new fat box, so its pairs are being found again. */
    TAG_SPECIAL = 2, /* It is one-way, a conveyor, or resists rolling: see sweep.h. */
    TAG_CHANGED = 4, /* It is in `Dynamics.changed`. */
    TAG_IGNORES = 8, /* It ignores some layer, and has its place in `Step.ignored`. */
    TAG_JOINTED = 16,
};

/* The touching contacts of a shape that the broad phase is to confirm, of which it is the `a`. */
#define PARTNER_LIMIT 8
typedef struct Partners {
    uint32_t shapes[PARTNER_LIMIT], contacts[PARTNER_LIMIT];
} Partners;

/* The contacts that one task of the broad phase has confirmed or made. */
typedef struct FoundContacts {
    _Alignas(64) Pool pool;
    ContactList contacts;
    uint32_t place; /* Where they go among the world's. */
} FoundContacts;

/* A contact's manifold in the solver's terms, which ArmBatch explains. It is taken at the `time`,
 * as a fraction of the step, at which the shapes would meet or are nearest. Its gaps are then
 * traced back to the start of the step. The points are in order along the tangent. */
typedef struct ContactSim {
    float normal[2], gaps[2];
    float arms_a[2], arms_b[2];
    float lever_a, lever_b, friction, restitution;
    float time;
    float closing; /* How far the nearer point would close in the whole step. */
    union {
        float rolling_limit; /* The torque that resists rolling, for each unit of normal force. */
        float impulse;       /* Once it is solved, if it has just begun to touch. */
    };
    float surface_speed;
} ContactSim;

/* What a contact is in this step. The solver adds LINK_HOLDS and LINK_PRESSED. */
enum {
    LINK_ACTIVE = 1,      /* It has a manifold. */
    LINK_STEADY = 2,      /* See ContactClass. */
    LINK_RIGID = 4,       /* With a static body. */
    LINK_WALL = 8,        /* With a static or kinematic body. */
    LINK_NEAR_STILL = 16, /* Near one of those that does not move. */
    LINK_HOLDS = 32,      /* It is close enough at the end of the step to go on touching. */
    LINK_PRESSED = 64,
    LINK_IDLE = 128, /* Its bodies will stay apart, unless something else disturbs one of them. */
};

/* What the end of a step finds of a body: that it needs continuous collision against walls, and
 * against dynamic bodies; and that it has been still for long enough to sleep. */
enum { SWEEP_WALLS = 1, SWEEP_BODIES = 2, IS_DROWSY = 4 };

/* The sims of a contact or a joint. */
typedef struct Link {
    uint32_t a, b;
} Link;

/* What the solver found of a body. */
typedef struct SlotNotes {
    float load;
    float stored; /* Twice the energy in its contacts' springs. */
    float drive;  /* The speed of the fastest surface of a wall that pressed on it. */
    uint32_t flags;
} SlotNotes;

enum {
    SLOT_PRESSED = 1,   /* A contact or joint changed its path. */
    SLOT_PUSHED = 2,    /* And not only by a bounce. */
    SLOT_SUPPORTED = 4, /* Something bears its weight at the end. */
    SLOT_ANCHORED = 8,  /* A wall pressed on it. */
    SLOT_SUNK = 16,     /* It has been pressed into a wall. */
    SLOT_CRUSHED = 32,  /* Deeply. */
};

/* Bodies that are linked by active contacts and by joints. */
typedef struct Island {
    uint32_t first_slot, next_slot, body_count, contact_count;
    uint32_t region;          /* If it is cut into strips, that of the first. */
    uint32_t next;            /* In the same region, or NO_INDEX. */
    float load, acceleration; /* The greatest of any of its bodies. */
    float lightest, heaviest; /* Inverse masses. */
    float total_strain;       /* The sum of each body's load over its least width. */
    float expected_load;      /* From the masses alone. */
    float mass;               /* Of the bodies that have joints. */
    bool turns, has_joints, is_cut;
    bool hangs; /* A joint holds it to something that is not dynamic. */
} Island;

typedef struct Kernels Kernels;

/* What one task solves: several small islands, or one strip of a large island, or the seams between
 * its strips. */
typedef struct Region {
    uint32_t first_slot, body_count; /* For the seams, those of the whole island. */
    /* A slot for unused lanes and for rigid contacts, which never read it. After it comes one for
     * each other constraint with a wall, so that no lane can affect another. */
    uint32_t still_slot, wall_count;
    uint32_t first_member, contact_count, joint_count; /* In `Step.members`, in that order. */
    uint32_t first_island;
    /* Three regions of seams follow an island's last strip: those within each half of the island,
     * and then the rest. These name the last, and the one for this strip's half; or are zero. */
    uint32_t seam, half_seam;
    int substeps, bounce_passes;
    bool turns;
    bool is_top_heavy; /* Its masses are very unequal, so every impact is resolved as a bounce. */
    bool is_seam, has_broken_joint, is_starved;
    float substep; /* Seconds. */
    Softness soft;
    Constraints *constraints;
    const Kernels *kernels;
} Region;

typedef struct Step Step;

/* The vectorised code, compiled for one instruction set. */
struct Kernels {
    uint32_t width; /* The lanes of a vector. */
    /* Writes the sims, proxies and tags of a range of the awake bodies. Returns how many shapes
     * have new fat boxes. */
    uint32_t (*predict)(const Step *step, uint32_t first, uint32_t end);
    void (*find_pairs)(const Grid *grid, uint32_t from, uint32_t to, GridSearch *search);
    /* These write the manifolds of a list of contacts, which has room for `width` more. They
     * return how many they leave, at its start, for the scalar code. */
    uint32_t (*collide_circles)(const Step *step, uint32_t *contacts, uint32_t count);
    uint32_t (*collide_hulls)(const Step *step, uint32_t *contacts, uint32_t count, ShapeClass a,
                              ShapeClass b);
    /* `begin` fills the batches, or returns false if there is no memory, and `finish` takes back
     * their results. See kernels/substep.h. */
    bool (*begin)(const Step *step, const Region *region);
    void (*substep)(const Step *step, const Region *region, int index);
    void (*finish)(const Step *step, Region *region);
};

/* The most bodies, and the most contacts, in one task. */
#define BODY_CHUNK 256
#define CONTACT_CHUNK 512

/* A world with no more awake bodies than this stays in the cache, and needs no prefetching. */
#define CACHED_BODIES 256

/* The most tasks that search the grid. */
#define PAIR_TASK_LIMIT 32
/* The most strips that one island is cut into. */
#define STRIP_LIMIT 32
#define SEAM_COUNT 3

/* Where a moved kinematic body ends the whole step. */
typedef struct Goal {
    Vec2 position;
    double angle;
} Goal;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there is one, ordered for reading */
struct Step {
    World *world;
    const Kernels *kernels, *narrow_kernels; /* See `kernels_for_count`. */
    Pool pool;
    double dt, rate;      /* `rate` is one over dt. */
    int parts_left;       /* A long step is taken in parts, each of `dt`. */
    float steady_closing; /* A steady contact closes or opens by less than this in the step. */
    bool is_shared;       /* There is enough work for several threads. */
    bool has_grid;
    bool finds_all; /* Every awake shape counts as moved, which puts the contacts in order. */
    ARRAY(Goal) goals;

    /* By sim. */
    ARRAY(BodySim) sims;
    ARRAY(float) centres[2]; /* The x and the y of each centre of mass, roughly. */
    ARRAY(JointPose) poses;  /* Written only for bodies that have joints. */
    IndexList roots;         /* A union-find forest, and then each body's island. */
    IndexList regions_of;
    IndexList slots_of; /* NO_INDEX for a body with no constraint. */
    ARRAY(uint8_t) sweeps;
    IndexList walls_of; /* By shape: see narrow_phase.c. */

    /* By shape. */
    ARRAY(Proxy) proxies;
    ARRAY(ShapeTag) tags;
    ARRAY(uint64_t) ignored;
    IndexList by_chunk;   /* What each task of predict.c or finalize.c found. */
    uint32_t moved_count; /* How many awake shapes have new fat boxes. */
    Grid grid;
    IndexList partners_of; /* An index in `partners` times 16, plus the number in use; or 0. */
    IndexList pair_set;    /* The contacts that do not fit among the partners of their shapes. */
    FoundContacts found[PAIR_TASK_LIMIT + 1]; /* The first has those that walls found. */
    bool walls_search; /* Walls look for the shapes that have moved, and not the reverse. */

    /* By contact. */
    union { /* The broad phase borrows this memory. */
        ARRAY(ContactSim) manifolds;
        ARRAY(Partners) partners;
    };
    ARRAY(Link) links;
    ARRAY(uint8_t) states;
    IndexList active, idle, wall_shapes;

    ARRAY(Link) joint_links; /* By awake joint. */
    ARRAY(Island) islands;
    ARRAY(Region) regions;
    IndexList members, tasks;

    /* By slot. `velocities` are those that the solver is working towards, and `previous` those at
     * the end of the last substep. */
    IndexList sims_of;
    ARRAY(Motion) velocities, previous, positions;
    ARRAY(SlotMass) masses;
    ARRAY(SlotNotes) notes;

    Constraints by_worker[WORKER_LIMIT];
    Constraints by_strip[STRIP_LIMIT + SEAM_COUNT];
};

/* The widest vectors cost more than narrower ones unless there is enough work to fill them. */
static inline const Kernels *kernels_for_count(const Step *step, uint32_t count, uint32_t enough) {
    return count < enough ? step->narrow_kernels : step->kernels;
}

static inline Vec2 vec2_of(const float *pair) {
    return (Vec2){pair[0], pair[1]};
}

static inline Vec2 proxy_centre(const Proxy *proxy) {
    return vec2_add(vec2_of(proxy->centre), vec2_of(proxy->centre_rest));
}

/* How far from its predicted path a shape looks for contacts. The faster it goes, the farther off
 * that path a neighbour's collision can leave it. */
static inline float margin_for(float min_extent, const float *path) {
    float travel = larger(fabsf(path[0]), fabsf(path[1]));
    return smaller(0.5F, min_extent / 32) + smaller(travel, min_extent) / 4;
}

static inline uint32_t chunk_count(uint32_t count, uint32_t chunk) {
    return (count + chunk - 1) / chunk;
}

static inline uint32_t chunk_end(uint32_t index, uint32_t count, uint32_t chunk) {
    return count - index * chunk > chunk ? (index + 1) * chunk : count;
}

/* Union-find, with path halving. A set's root is its lowest member. */
static inline uint32_t find_root(uint32_t *roots, uint32_t at) {
    while (roots[at] != at) at = roots[at] = roots[roots[at]];
    return at;
}

/* Two steps nearly always reach a root. Taking both, needed or not, avoids branches that chance
 * decides. */
static inline void unite(uint32_t *roots, uint32_t a, uint32_t b) {
    uint32_t first = roots[roots[a]], second = roots[roots[b]];
    if (__builtin_expect((roots[first] ^ first) | (roots[second] ^ second), 0)) {
        first = find_root(roots, first);
        second = find_root(roots, second);
    }
    roots[first] = roots[second] = roots[a] = roots[b] = first < second ? first : second;
}

/* The sim of a body in this step, or NO_SIM if it does not move. */
static inline uint32_t sim_of(const World *world, const Body *body) {
    if (body->list_index == NO_INDEX) return NO_SIM;
    if (body->def.type == BODY_DYNAMIC) return body->list_index;
    return world->awake.count + 2 * body->list_index;
}

/* Of the island whose first strip is this region. */
static inline uint32_t strip_count(const Step *step, uint32_t first) {
    return step->regions.items[first].seam + 1 - SEAM_COUNT - first;
}

/* The shape after `id` of the body that has this sim, or NO_SHAPE. */
static inline ShapeId next_shape(const Step *step, uint32_t sim, ShapeId id) {
    return step->sims.items[sim].is_compound ? shape_at(step->world, id)->next : NO_SHAPE;
}

static inline bool is_awake_sim(const Step *step, uint32_t sim) {
    return sim < step->world->awake.count;
}

_Static_assert(sizeof(Partners) == sizeof(ContactSim), "they share an array");

/* The stages. Those that return a bool return false if there is no memory. */

/* Also wakes the sleepers that awake bodies are heading for. */
bool predict_bodies(Step *step);
bool broad_phase_update(Step *step);

/* Sorts the fat boxes of the awake shapes into `Step.grid`, unless this step has already. */
bool broad_phase_build_grid(Step *step);
bool narrow_phase_run(Step *step);
bool islands_build(Step *step);

/* The first may run while the bodies are being moved. The second ends the contacts that have no
 * manifold, for which it needs the bodies. */
void report_contacts(Step *step);
void report_lost_contacts(Step *step);

/* Returns whether any broke. */
bool report_broken_joints(Step *step);

/* Also has the contacts reported. Returns whether some body has been still for long enough to
 * sleep. */
bool finalize_bodies(Step *step);
void sleep_still_islands(Step *step);

/* Parts of the narrow phase: the contacts of one shape with walls, which are chained from `first`,
 * and one contact between dynamic bodies. The first is quick, but returns false unless the walls
 * make a flat floor. */
bool collide_floor(const Step *step, ShapeId id, uint32_t first);
void collide_walls(const Step *step, ShapeId id, uint32_t first);
void collide_pair(const Step *step, uint32_t index);

/* Notes that a contact's manifold has been written. */
static inline void contact_activate(const Step *step, uint32_t index) {
    const ContactSim *sim = &step->manifolds.items[index];
    float depth = larger(-smaller(sim->gaps[0], sim->gaps[1]), 0);
    bool is_steady = step->world->dynamics.contacts.items[index].steady_depth > depth &&
                     fabsf(sim->closing) < step->steady_closing && sim->rolling_limit == 0 &&
                     sim->surface_speed == 0;
    step->states.items[index] |= LINK_ACTIVE | (is_steady ? LINK_STEADY : 0);
}

/* Part of solving a region: see conserve.c. */
void island_conserve(const Step *step, const Island *island, float substep);

/* e to the power of -exponent, with the same bits on every system. */
double decay_by(double exponent);

/* What drag leaves of a speed in half a step. Half is taken before a step and half after, so that
 * the distance is right to second order. */
static inline double half_drag(const Body *body, double dt) {
    return __builtin_expect(body->def.drag > 0, 0) ? decay_by(body->def.drag * dt / 2) : 1;
}

/* From gravity and from the force applied for this step. */
static inline F64x2 body_acceleration(const World *world, const Body *body) {
    F64x2 acceleration = f64x2_load(&world->def.gravity) * body->def.gravity_scale;
    uint64_t bits;
    memcpy(&bits, body->force, sizeof bits);
    if (__builtin_expect(!bits, 1)) return acceleration;
    return f64x2_within_limit(acceleration + f64x2_widen(body->force) / body->def.mass);
}

/* Keeps a rim from being faster than any other point may be. */
static inline double spin_within_limit(const Body *body, double spin) {
    double reach = greater(body->reach, 1);
    return fabs(spin) * reach <= NUMBER_LIMIT ? spin : copysign(NUMBER_LIMIT / reach, spin);
}
