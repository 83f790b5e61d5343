/* Finds what blocks a shape on its way, without moving any body. */
#pragma once

#include "physics/state.h"

typedef struct Mover {
    World *world;
    BodyId id;
    Shape shape;
    BodyId passes; /* A body that does not block it, or NO_BODY. */
    bool passes_one_way;
    bool passes_moved; /* Kinematic bodies that have motion do not block it. */
    double sunk;       /* How far into a one-way platform it may be and still stand on it. */
} Mover;

/* The body as it is now. */
Mover mover_of(World *world, BodyId id);

/* Whether `other`, a static or kinematic solid, can block it at all. */
static inline bool mover_heeds(const Mover *mover, BodyId other) {
    const Body *body = body_at(mover->world, other);
    if (other == mover->id || other == mover->passes) return false;
    if (mover->passes_one_way && body->def.one_way) return false;
    if (mover->passes_moved && !vec2_is_zero(body->motion)) return false;
    return bodies_interact(body_at(mover->world, mover->id), body);
}

/* When `other` blocks it on the line `delta`. False if it does not. */
bool mover_strikes(const Mover *mover, const Body *other, Vec2 delta, Impact *impact);

/* The first block on the line `delta`. False if there is none. The hit has no point. */
bool mover_cast(const Mover *mover, Vec2 delta, Hit *hit);

/* Moves the mover's shape to the first block on the line `delta`, and turns what is left of `delta`
 * along that surface. `result` holds the blocks so far. */
void mover_advance(Mover *mover, Vec2 *delta, MoveResult *result);

/* The most surfaces that one move slides along. */
#define SLIDE_LIMIT 8

static inline void move_result_note(MoveResult *result, BodyId body, Vec2 normal) {
    *(fabs(normal.y) >= fabs(normal.x) ? &result->blocked_y : &result->blocked_x) = body;
    result->normal = normal;
}

/* Puts the mover's shape exactly against a box that it has struck squarely. */
void mover_snap(Mover *mover, const Body *other, Vec2 normal);
