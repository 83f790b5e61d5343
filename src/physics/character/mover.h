/* The shape casts under the character controller.
 *
 * A Mover is a copy of a body's shape that can be cast and slid through the world. Nothing here
 * moves the body itself: the caller does that afterwards, with `body_travel`. Only static and
 * kinematic solids block a mover. */
#pragma once

#include "physics/state.h"

typedef struct Mover {
    World *world;
    BodyId id;
    Convex shape;
    BodyId passes; /* A body that does not block it, or NO_BODY. */
    bool passes_one_way;
    bool passes_moved; /* Kinematic bodies that have motion do not block it. */
    double sunk;       /* How far into a one-way platform it may be and still stand on it. */
    Vec2 steepest;     /* The normal of the steepest floor, or zero if it knows no floors. */
} Mover;

/* The body as it is now. */
Mover mover_of(World *world, BodyId id);

/* The position that puts the body where the mover's shape is, which has not been shrunk. */
static inline Vec2 mover_position(const Mover *mover) {
    if (!mover->shape.hull) return mover->shape.core.min;
    const Body *body = body_at(mover->world, mover->id);
    return vec2_add(body->def.position,
                    vec2_sub(mover->shape.core.min, body_convex(body).core.min));
}

static inline bool mover_is_floor(const Mover *mover, Vec2 normal) {
    return normal.y < 0 && fabs(normal.x) < mover->steepest.x;
}

/* Whether it could stand on a surface. */
static inline bool mover_can_stand_on(const Mover *mover, Vec2 normal) {
    return -normal.y >= fabs(normal.x) - 1e-9 || mover_is_floor(mover, normal);
}

/* Whether `other`, a static or kinematic solid, can block it at all. */
static inline bool mover_collides_with(const Mover *mover, BodyId other) {
    const Body *body = body_at(mover->world, other);
    if (other == mover->id || other == mover->passes) return false;
    if (mover->passes_one_way && body->def.one_way) return false;
    if (mover->passes_moved && (!vec2_is_zero(body->motion) || body_turn(body) != 0)) return false;
    return bodies_interact(body_at(mover->world, mover->id), body);
}

/* When `other` blocks it on the line `delta`. False if it does not. */
bool mover_hits(const Mover *mover, const Body *other, Vec2 delta, Impact *impact);

/* The first block on the line `delta`. False if there is none. The hit has no point. */
bool mover_cast(const Mover *mover, Vec2 delta, Hit *hit);

/* Moves the mover's shape along `delta` to the first block, and leaves the rest in `delta`. False
 * if there is no block. */
bool mover_approach(Mover *mover, Vec2 *delta, Hit *hit);

/* Moves the mover's shape to the first block on the line `delta`, and turns what is left of `delta`
 * along that surface. `result` holds the blocks so far. */
void mover_advance(Mover *mover, Vec2 *delta, MoveResult *result);

/* The most surfaces that one move slides along. */
#define SLIDE_LIMIT 8

static inline void move_result_note(MoveResult *result, BodyId body, Vec2 normal) {
    *(fabs(normal.y) >= fabs(normal.x) - 1e-9 ? &result->blocked_y : &result->blocked_x) = body;
    result->normal = normal;
}

/* Puts the mover's shape exactly against a body that it has struck squarely. */
void mover_snap(Mover *mover, const Body *other, Vec2 normal);

/* As `body_move`, for a solid that has a `max_slope`. */
MoveResult body_walk(World *world, BodyId id, Vec2 delta);
