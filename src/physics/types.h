/* The plain values that describe worlds, bodies, parts and joints. See physics.h. */
#pragma once

#include "core/color.h"
#include "core/vec2.h"

#include <stdint.h>

#define NO_BODY UINT32_MAX
#define NO_PART UINT32_MAX
#define NO_JOINT UINT32_MAX
#define LAYER_COUNT 64
#define SMALLEST_SIZE 1e-4
#define SMALLEST_MASS 1e-9
#define LONGEST_STEP 10.0
/* The most corners of one convex shape. A polygon with more is cut into several shapes. */
#define POINT_LIMIT 16
#define POLYGON_POINT_LIMIT 1024
/* The most parts of one body. Each change to a part takes time in proportion to their number. */
#define PART_LIMIT 1024

typedef struct World World;
typedef uint32_t BodyId;
typedef uint32_t PartId;
typedef uint32_t JointId;

/* The ids of the four bodies that make a world's bounds. Every world has them. */
enum { BOUND_LEFT, BOUND_RIGHT, BOUND_TOP, BOUND_BOTTOM, BOUND_COUNT };
enum { LAYER_DEFAULT, LAYER_BOUNDS };

typedef enum BodyType { BODY_STATIC, BODY_KINEMATIC, BODY_DYNAMIC } BodyType;

typedef enum ShapeKind {
    SHAPE_BOX,
    SHAPE_CIRCLE,
    SHAPE_POLYGON,
    SHAPE_CAPSULE,
    SHAPE_CHAIN
} ShapeKind;

/* The settings that most bodies leave at zero. They are kept apart so that bodies stay small. */
typedef struct BodyExtras {
    double rolling_friction;
    double density; /* Mass for each square pixel, or zero if the mass is given. */
    /* While some density decides the body's `mass`, this is the mass that the game gave, which is
     * spread over the outlines that have no density. Otherwise it is zero. */
    double given_mass;
    double surface_speed; /* Of a conveyor belt, clockwise around the body. */
    double max_slope;     /* From 0 to a quarter turn. */
    double step_height;
    const Vec2 *points; /* Of a polygon or chain, relative to the body's position. */
    int point_count;
    bool loop; /* A chain's last point is joined to its first. */
} BodyExtras;

/* All that a game can set on a body. */
typedef struct BodyDef {
    Vec2 position; /* The top-left corner of an unturned box or capsule, or a circle's centre. */
    Vec2 size;     /* The width and height of a box or capsule. A circle's radius is x. */
    const BodyExtras *extras; /* NULL for the defaults. A world makes its own copy. */
    uint64_t ignore;          /* A bit for each layer that it passes through. */
    uint8_t type;             /* BodyType */
    uint8_t shape;            /* ShapeKind */
    uint8_t layer;
    bool sensor : 1, one_way : 1, hidden : 1, rotates : 1;
    Color color;
    double angle;  /* About the centre of a box, capsule or circle, or else about the position. */
    Vec2 velocity; /* Of the centre of mass. */
    double spin;
    double mass, drag, gravity_scale, restitution, friction;
} BodyDef;

/* All that a game can set on a part: a further outline that is added to a body. */
typedef struct PartDef {
    Vec2 position, size; /* As for a body, but relative to the position of the unturned body. */
    double angle;        /* Relative to the body, and about the same point as a body's. */
    const Vec2 *points;  /* Of a polygon. A world makes its own copy. */
    int point_count;
    uint8_t shape; /* ShapeKind, but not a chain. */
    uint8_t layer;
    bool sensor : 1, hidden : 1;
    bool has_density : 1; /* Otherwise it has the density of its body. */
    Color color;
    uint64_t ignore;
    double restitution, friction, density;
} PartDef;

typedef enum JointKind {
    JOINT_HINGE,
    JOINT_SLIDER,
    JOINT_ROD,
    JOINT_ROPE,
    JOINT_SPRING,
    JOINT_WELD,
    JOINT_WHEEL,
    JOINT_GRAB,
    JOINT_GEAR,
    JOINT_PULLEY,
    JOINT_KIND_COUNT
} JointKind;

/* Where a body is: the point that its angle turns it about, and that angle. */
typedef struct Pose {
    Vec2 pivot;
    double angle;
} Pose;

/* All that a game can set on a joint. Its points and its axis are in world coordinates, as they
 * were when the two bodies stood at `pose_a` and `pose_b`. So a def means the same wherever the
 * bodies have gone since, and it can be read, edited and set again. */
typedef struct JointDef {
    uint8_t kind; /* JointKind */
    bool collide : 1, hidden : 1;
    bool has_max_force : 1; /* The game has chosen `max_force`. The solver does not read this. */
    Color color;
    BodyId a, b; /* `b` is NO_BODY if `a` is joined to the world. A gear has neither. */
    JointId joint_a, joint_b; /* A gear's hinges or sliders. */
    Pose pose_a, pose_b;
    /* A hinge, slider, weld or wheel has one point, so both are the same. A grab pulls `anchor_a`
     * towards `anchor_b`. */
    Vec2 anchor_a, anchor_b;
    Vec2 axis; /* Of a slider or wheel. It need not be of unit length, only not zero. */
    Vec2 ground_a, ground_b; /* The fixed points that a pulley's ropes pass over. */
    double length;           /* For a pulley, that of a's rope plus `ratio` times that of b's. */
    /* A gear keeps constant the coordinate of `joint_a` plus this times that of `joint_b`. */
    double ratio;
    double min, max; /* Limits on the angle or position; -INFINITY and INFINITY for none. */
    double motor_speed;
    double max_force; /* The most force or torque of the motor or grab. Zero turns a motor off. */
    /* The spring. With zero hertz a weld, wheel or grab is rigid, and the others have no spring. */
    double hertz, damping;
    double break_force; /* INFINITY if it never breaks. */
} JointDef;

/* All that a game can set on a world. */
typedef struct WorldDef {
    Vec2 gravity;
    Vec2 bounds_position, bounds_size;
    bool bounded, sleep;
} WorldDef;

/* A list that the world owns. It is good until the next call that takes a mutable world. */
typedef struct BodyList {
    const BodyId *ids;
    uint32_t count;
} BodyList;

typedef struct Filter {
    uint64_t layers; /* A bit for each layer to find. */
    bool sensors;
} Filter;

typedef struct Hit {
    BodyId body;
    PartId part; /* NO_PART for the body's own outline. */
    Vec2 point, normal;
    double fraction;
} Hit;

typedef struct MoveResult {
    BodyId blocked_x, blocked_y; /* NO_BODY for an axis that nothing blocked. */
    Vec2 normal;                 /* Of the last block, or zero. */
} MoveResult;

/* The most events in one tick. When there are more, the older half is dropped. */
#define EVENT_LIMIT (1U << 20)

/* A begin or end of contact between two outlines, or a joint that broke. */
typedef struct ContactEvent {
    Vec2 point;
    BodyId a, b; /* Either may have been removed. `b` is NO_BODY for a joint to the world. */
    union {
        PartId part_a;
        JointId joint; /* If it `breaks`. */
    };
    PartId part_b;
    float nx, ny;  /* From b to a. */
    float speed;   /* How fast they were approaching, before any bounce. */
    float impulse; /* How hard they met, as mass times speed. */
    bool begins, breaks;
} ContactEvent;

/* The instruction sets that a step can run on. All give the same bits. The baseline is what every
 * processor of the target has: SSE2, NEON or wasm's SIMD128. */
typedef enum VectorPath { PATH_BASELINE, PATH_AVX2, PATH_AVX512, PATH_COUNT } VectorPath;

/* Never NULL. */
static inline const BodyExtras *def_extras(const BodyDef *def) {
    static const BodyExtras none = {0};
    return def->extras ? def->extras : &none;
}

/* The mass that the game gave, which `mass` does not show while a density decides it. */
static inline double def_given_mass(const BodyDef *def) {
    return def_extras(def)->given_mass > 0 ? def_extras(def)->given_mass : def->mass;
}

/* The point that an angle turns an outline about, relative to the outline's position. */
static inline Vec2 outline_pivot(ShapeKind shape, Vec2 size) {
    return shape == SHAPE_BOX || shape == SHAPE_CAPSULE ? vec2_scale(size, 0.5) : (Vec2){0, 0};
}
