/* What a world remembers from one step to the next, besides its bodies and shapes. All of it is in
 * the world's arena. A zeroed Dynamics is an empty one. */
#pragma once

#include "physics/array.h"
#include "physics/collision/aabb.h"
#include "physics/types.h"

typedef uint32_t ShapeId;

/* A fat box that holds nothing, so that its shape looks for its pairs in the next step. */
#define NO_FAT_BOX ((Aabb){{1, 1}, {-1, -1}})

/* Two shapes whose fat boxes overlap, of which at least one belongs to a dynamic body. It lasts
 * for as long as they do overlap, and carries the forces that warm-start the next step. */
typedef struct Contact {
    ShapeId a, b; /* `a` is always a shape of a dynamic body. */
    union {
        /* It is steady while it is no deeper than this. Zero if it bore no load in the last step.
         */
        float steady_depth;
        uint32_t next; /* While it sleeps: the next contact of the same body `a`, or NO_INDEX. */
    };
    bool touching;         /* It has had a begin event, and not yet the end. */
    bool with_wall;        /* `b` is a shape of a static or kinematic body. */
    float normal_force[2]; /* At each point of the manifold. */
    float tangent_force, rolling_torque;
} Contact;

typedef ARRAY(Contact) ContactList;

/* Finds the contacts of a body. It is built only when a game asks for some. */
typedef struct ContactIndex {
    IndexList firsts; /* By body: twice the index of a contact, plus 1 if the body is its `b`. */
    IndexList nexts;  /* By such a number: the next one, or NO_INDEX. */
    bool is_current;
} ContactIndex;

/* A joint's one-dimensional constraints, which index its impulses and `Joint.forces`. */
typedef enum JointRow {
    ROW_X, /* The point of a pivot; for a line, the offset from it and the angle. */
    ROW_Y,
    ROW_SPRING,
    ROW_MOTOR,
    ROW_LOWER,
    ROW_UPPER,
    ROW_COUNT
} JointRow;

/* What tells one kind of joint from another in the solver, besides a bit for each row in use. */
enum {
    TRAIT_GRABS = 1 << ROW_COUNT,     /* Its point is a spring, with a greatest force. */
    TRAIT_ROLLS = 2 << ROW_COUNT,     /* ROW_Y is a motor. */
    TRAIT_UNHURRIED = 4 << ROW_COUNT, /* Its spring may pull at any speed. */
};

/* What the vectorised solver reads of a joint, as four records of four floats. */
typedef struct JointSettings {
    float anchors[2][2];
    float axis[2], reference, reference_rest;
    float lower, upper, motor_speed, max_force; /* `lower` is also a spring's length at rest. */
    float hertz, damping, unused;
    uint32_t traits;
} JointSettings;

/* For a joint between dynamic bodies, a step reads only what comes before `bodies`. */
typedef struct Joint {
    float forces[ROW_COUNT]; /* At the end of the last step. */
    float force;             /* The size of the force between the two bodies. */
    float break_force;
    JointSettings settings;
    /* The solver's two bodies. The first is NO_BODY when `def.a` is joined to the world, and then
     * the second is `def.a`. For a gear, they are the second bodies of its two joints. */
    BodyId bodies[2];
    uint8_t kind;
    bool removed;
    Vec2 anchors[2]; /* From each body's pivot, unturned; or from the world's origin. */
    Vec2 axis;       /* Of unit length, on the first body when that is unturned. */
    /* The relative angle that counts as zero; for a gear, the sum that it keeps constant. */
    double reference;
    uint32_t next[2]; /* Among the joints of each body, or NO_JOINT. */
    JointDef def;
    /* Its neighbours in creation order, or NO_JOINT. `newer` also chains removed and free ids. */
    JointId older, newer;
    uint32_t removed_tick;
} Joint;

/* What a step needs of a joint to find its island, without a look at the joint or its bodies. */
typedef struct AwakeJoint {
    JointId id;
    uint8_t kind;
    /* The places in `World.awake` of its two bodies, which stay the same until a body wakes, sleeps
     * or is removed. For a joint with a wall or with more bodies, the first is NO_INDEX. */
    uint32_t sims[2];
} AwakeJoint;

#define MANY_MATES (UINT32_MAX - 1)

typedef struct Dynamics {
    ContactList contacts;    /* Those of awake bodies. */
    ContactList sleeping;    /* Those of sleeping bodies that touch, with gaps. */
    uint32_t first_free;     /* Gap in `sleeping`, plus 1; or 0. */
    uint32_t sleeping_count; /* `contacts` always has room for these as well. */
    ContactIndex indexes[2]; /* Of `contacts` and of `sleeping`. */
    IndexList changed;       /* Static and kinematic shapes whose pairs are to be found again. */
    bool renews_all;         /* Memory ran out, so every pair is to be found again. */
    bool has_ended_shapes;   /* Some contact may name a shape that is removed. */

    ARRAY(Joint) joints;
    uint32_t joint_count, gear_count;
    /* The ends of three lists of joints. Each is an id plus 1, or 0 for an empty list. */
    uint32_t oldest_joint, newest_joint, oldest_removed, newest_removed, first_free_joint;
    ARRAY(AwakeJoint)
    awake_joints; /* Those that have an awake body, if `awake_joints_are_listed`. */
    bool awake_joints_are_listed;
    /* Listed with them, by place in `World.awake`. Of two awake bodies that a joint keeps from
     * colliding, one has the place of the other here, or else MANY_MATES. */
    IndexList mates;

    uint32_t moves;       /* Of fat boxes, since every pair was last found again. */
    uint32_t serial;      /* Counts the steps. */
    uint32_t path_choice; /* A VectorPath plus 1, or 0 for the fastest that the processor has. */
} Dynamics;
