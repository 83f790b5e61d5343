/* The shape casts under the character controller.
 *
 * A Mover stands for a body at a position of its own, and can be cast and slid through the world.
 * Nothing here moves the body itself: the caller does that afterwards, with `body_travel`. Only
 * static and kinematic solids block a mover, and only its own solid shapes are blocked. A Mover is
 * good until a body or shape is created or removed. */
#pragma once

#include "physics/character/mover_types.h"
#include "physics/shape.h"

/* Whether the body tells floors from walls when it moves. */
static inline bool body_walks(const Body *body) {
    const BodyExtras *extras = body->def.extras;
    return extras && (extras->max_slope > 0 || extras->step_height > 0);
}

/* The `steepest` of a body that walks. */
Vec2 body_steepest_floor(const Body *body);

/* The body as it is now. */
static inline Mover mover_of(World *world, BodyId id) {
    const Body *body = body_at(world, id);
    if (!body->is_placed) body_place(world, id);
    return (Mover){.world = world,
                   .body = body,
                   .id = id,
                   .passes = NO_BODY,
                   .position = body->def.position,
                   .sunk = body->def.type == BODY_DYNAMIC ? slop_for(body->min_extent) : 0,
                   .steepest = body_walks(body) ? body_steepest_floor(body) : (Vec2){0, 0}};
}

/* Whether a body has any shape that is not a sensor. */
static inline bool body_is_solid(const World *world, const Body *body) {
    if (!body->has_sensor) return true;
    const Shape *shape = body_first_shape(world, body);
    while (shape && shape->sensor) shape = shape_next(world, shape);
    return shape != NULL;
}

/* The length of the parts that a body's long moves are made in: about its least width. */
double body_stride(const Body *body);

/* For a loop over the mover's solid shapes. Start with NULL, which is also returned at the end. */
static inline const Shape *mover_next_shape(const Mover *mover, const Shape *shape) {
    if (mover->only) return shape ? NULL : mover->only;
    shape = shape ? shape_next(mover->world, shape) : body_first_shape(mover->world, mover->body);
    while (shape && shape->sensor) shape = shape_next(mover->world, shape);
    return shape;
}

/* One of its shapes, where the mover is. */
static inline Convex mover_convex(const Mover *mover, const Shape *own) {
    Vec2 offset = vec2_sub(mover->position, mover->body->def.position);
    Convex convex = mover->stand_in                    ? convex_moved(*mover->stand_in, offset)
                    : shape_is_plain(own, mover->body) ? plain_convex(mover->body, mover->position)
                                                       : convex_moved(own->convex, offset);
    return mover->shrink == 0 ? convex : convex_shrunk(convex, mover->shrink);
}

/* Finds the first block on the line `delta`. False if there is none. */
bool mover_cast(const Mover *mover, Vec2 delta, Block *block);

/* Moves the mover along `delta` to the first block, and leaves the rest of the way in `delta`.
 * False if there is no block. */
bool mover_approach(Mover *mover, Vec2 *delta, Block *block);

/* As `mover_approach`, but turns what is left of `delta` along the surface. `result` holds the
 * blocks so far. */
void mover_advance(Mover *mover, Vec2 *delta, MoveResult *result);

/* Puts the mover exactly against a level or upright surface that it has reached but for rounding.
 */
void mover_snap(Mover *mover, const Block *block);

/* Enters a block under the axis that its normal is nearer to. */
static inline void move_result_note(MoveResult *result, const Block *block) {
    Vec2 normal = block->normal;
    *(fabs(normal.y) >= fabs(normal.x) - 1e-9 ? &result->blocked_y : &result->blocked_x) =
        block->other->body;
    result->normal = normal;
}
