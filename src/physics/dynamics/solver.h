/* The constraints that the solver works on, laid out for vectors. kernels/substep.h describes the
 * method.
 *
 * The solver knows a body only as a slot: its velocity, and how far it has moved and turned since
 * the step began. So floats are enough, however far the body is from the origin. A batch holds
 * SIMD_WIDTH constraints that share no dynamic body. Its unused lanes name a slot that never moves.
 * Impulses are those of one substep. */
#pragma once

#include "physics/dynamics/state.h"
#include "physics/simd.h"

/* A velocity and a spin, or a displacement and a turn. */
typedef struct Motion {
    float x, y, angle, unused;
} Motion;

typedef struct SlotMass {
    float inverse_mass, inverse_inertia;
    float acceleration[2];
} SlotMass;

/* How a soft constraint acts in a substep (Catto, "Soft Constraints", GDC 2011). Its impulse
 * becomes `scale` times that which would give it a speed of `rate` times its error. */
typedef struct Softness {
    float rate, scale;
} Softness;

/* A contact or rigid joint is a spring with a stiffness of this times its mass, over the square of
 * the substep. One pass for each substep is stable only below 1. */
#define STIFFNESS 0.6F
/* The share of its impulse that such a spring loses in each substep, which is what damps it. */
#define LEAK 0.1F
/* The fastest that an overlap is corrected, and a joint that has come apart, in pixels a second. */
#define CORRECTION_SPEED 240.0F
#define JOINT_CORRECTION_SPEED 960.0F
/* A bounce that gravity would end within this many seconds is not made. */
#define SHORTEST_RISE (1.0F / 30)
/* The gap of a second contact point that is not there. */
#define NO_POINT 1e15F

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
} ArmBatch;

/* What a contact also needs unless it is steady. */
typedef struct ImpactBatch {
    Lanes peak, total; /* The largest normal impulse of any substep, and the sum of all. */
    Lanes restitution;
    Lanes threshold;    /* A slower impact does not bounce. Infinite if none does. */
    Lanes lean;         /* What half a substep of acceleration adds to the normal speed. */
    Lanes bounce_speed; /* The closing speed of the hardest bounce, or zero. */
    Lanes surface_speed, rolling_limit, rolling_impulse;
    _Alignas(32) bool bounces; /* Whether any lane can. */
    bool rolls;
} ImpactBatch;

/* The kinds of contact, in the order in which they are solved. */
typedef enum ContactClass {
    CONTACT_STEADY, /* It bore a load in the last step, and its bodies are almost at rest on it. */
    CONTACT_LIVELY, /* Any other that is soft. It can bounce, and is relaxed. */
    CONTACT_RIGID,  /* Against a static body. These come last, so that walls have the last word. */
    CONTACT_CLASS_COUNT
} ContactClass;

/* Joints that share their code. */
typedef enum JointFamily {
    FAMILY_PIVOT,    /* Hinge, weld and grab. */
    FAMILY_LINE,     /* Slider and wheel. */
    FAMILY_DISTANCE, /* Rod, rope and spring. */
    FAMILY_COUNT
} JointFamily;

typedef struct JointBatch {
    uint32_t a[SIMD_WIDTH], b[SIMD_WIDTH];
    Lanes inverse_mass_a, inverse_mass_b, inverse_inertia_a, inverse_inertia_b;
    /* At the start of the step: from each centre of mass to its anchor, from a's anchor to b's, and
     * the angle between the bodies. */
    Lanes anchor_a[2], anchor_b[2], apart[2], angle;
    Lanes applied[4]; /* By the last substep: the linear impulse on b, and both angular ones. */
    Lanes total[2];   /* The sum of the linear impulses of all substeps. */
    Lanes impulses[ROW_COUNT];
    Lanes rate, scale, max_impulse; /* Of a pivot's point, or of a line's angle. */
    Lanes max_bias;                 /* The fastest that the point or the spring is corrected. */
    Lanes spring_rate, spring_gain; /* A softness with a `scale` of gain / (gain + 1). */
    Lanes motor_speed, max_motor_impulse;
    Lanes lower, upper; /* For a distance, `lower` is the length at rest. */
    Lanes axis[2];
    _Alignas(32) uint8_t family;
    uint8_t rows; /* A bit for each optional row that some lane uses. */
    bool needs_relaxing;
    bool limits_point; /* Some lane is a grab with a greatest force. */
} JointBatch;

/* A gear or a pulley: one row over up to four bodies, which keeps its direction for the step. */
typedef struct Linkage {
    struct {
        uint32_t slot;
        float x, y, angle; /* The Jacobian. */
    } terms[4];
    int term_count;
    float error, mass, impulse, total;
    float wall_speed; /* How fast kinematic bodies change the error. */
    float least;      /* The least impulse: zero for a rope, which only pulls. */
    uint32_t joint;
} Linkage;

/* The contacts or joints of one batch, by their indices among the awake ones. */
typedef struct BatchItems {
    uint32_t items[SIMD_WIDTH];
    uint32_t a[SIMD_WIDTH], b[SIMD_WIDTH]; /* Slots, times four. */
    uint32_t count;
} BatchItems;

/* One lane of those, until it has its place. */
typedef struct ColoredItem {
    uint32_t item, a, b, color;
} ColoredItem;

/* Batches in the order in which they are solved. */
typedef struct ConstraintGraph {
    ARRAY(BatchItems) batches;
    uint32_t firsts[CONTACT_CLASS_COUNT + 1]; /* Where each class or family begins. */
} ConstraintGraph;

/* The constraints of one region. It has its own pool, since a worker thread fills it. */
typedef struct Constraints {
    _Alignas(64) Pool pool;
    ARRAY(uint64_t) colors; /* By slot: a bit for each colour that the body has. */
    ARRAY(ColoredItem) colored;
    ConstraintGraph contact_graph, joint_graph;
    ARRAY(ContactBatch) contacts;
    ARRAY(ArmBatch) arms;
    ARRAY(ImpactBatch) impacts; /* Counting from the first batch that is not steady. */
    ARRAY(JointBatch) joints;
    ARRAY(Linkage) linkages;
} Constraints;
