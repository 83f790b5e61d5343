/* The Mover, which mover.h explains, and the rules for what blocks one and what it stands on. */
#pragma once

#include "physics/state.h"

/* The most surfaces that one move slides along. */
#define SLIDE_LIMIT 8
/* Surfaces count as meeting when their ends are within this many pixels of each other. */
#define LIP (1.0 / 64)

typedef struct Mover {
    World *world;
    const Body *body;
    BodyId id;
    BodyId passes; /* A body that does not block it, or NO_BODY. */
    Vec2 position; /* In place of the body's. */
    /* If these are set, the mover is just `stand_in`, as it lies when the mover is at the body's
     * position, with the layers of the shape `only`. */
    const Shape *only;
    const Convex *stand_in;
    double shrink; /* Its shapes are this much smaller on every side. */
    double sunk;   /* How far into a one-way platform it may be and still stand on it. */
    Vec2 steepest; /* The normal of the steepest floor, or zero if it does not tell floors apart. */
    bool passes_one_way;
    bool passes_moved; /* Kinematic bodies that have motion do not block it. */
} Mover;

/* What stops a mover. */
typedef struct Block {
    const Shape *own, *other;
    Vec2 normal;     /* Of the other's surface. */
    double fraction; /* Of the path. */
} Block;

static inline bool mover_is_floor(const Mover *mover, Vec2 normal) {
    return normal.y < 0 && fabs(normal.x) < mover->steepest.x;
}

/* Whether a surface is a floor, or at least no steeper than 45°. */
static inline bool mover_can_stand_on(const Mover *mover, Vec2 normal) {
    return -normal.y >= fabs(normal.x) - 1e-9 || mover_is_floor(mover, normal);
}

/* Whether `other`, a static or kinematic solid, can block the mover's shape `own` at all. */
static inline bool mover_collides_with(const Mover *mover, const Shape *own, const Shape *other) {
    if (other->body == mover->id || other->body == mover->passes) return false;
    if (mover->passes_one_way && other->one_way) return false;
    if (mover->passes_moved) {
        const Body *body = body_at(mover->world, other->body);
        if (!vec2_is_zero(body->motion) || body->turn != 0) return false;
    }
    return shapes_interact(own, other);
}
