/* The constraints that the solver works on. kernels/substep.h describes the
 * method.
 *
 * The solver knows a body only as a slot: its velocity, and how far it has moved and turned since
 * the step began. So floats are enough, however far the body is from the origin. */
#pragma once

#include "physics/dynamics/state.h"

/* The most lanes in a vector of any instruction set. */
#define WIDEST_VECTOR 16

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

/* A contact or joint, until it has its place in the graph. */
typedef struct ColoredItem {
    uint32_t item, a, b, color;
} ColoredItem;

/* Contacts or joints in the order in which they are solved, with each colour filled up to a whole
 * number of batches. */
typedef struct ConstraintGraph {
    IndexList items; /* Indices among the awake contacts or joints. */
    IndexList a, b;  /* Slots, times four. */
    /* The batch at which each class or family begins, and then the number of batches. */
    uint32_t firsts[CONTACT_CLASS_COUNT + 1];
} ConstraintGraph;

/* Holds batches of one of the types in kernels/batches.h. */
typedef ARRAY(float) BatchMemory;

/* The constraints of one region. It has its own pool, since a worker thread fills it. */
typedef struct Constraints {
    _Alignas(64) Pool pool;
    ARRAY(uint64_t) colors; /* By slot: a bit for each colour that the body has. */
    ARRAY(ColoredItem) colored;
    ConstraintGraph contact_graph, joint_graph;
    BatchMemory contacts, arms, joints;
    BatchMemory impacts; /* Counting from the first batch that is not steady. */
    ARRAY(Linkage) linkages;
} Constraints;
