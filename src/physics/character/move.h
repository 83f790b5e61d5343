/* The character controller: moves that slide along walls, and questions about the way ahead. */
#pragma once

#include "physics/types.h"

/* Moves a kinematic body along `delta`, sliding along whatever blocks it. A conveyor belt that it
 * stands on adds to the move. */
MoveResult body_move(World *world, BodyId id, Vec2 delta);

/* Finds the first thing on the straight line `delta` that would block a move. False if none. */
bool body_cast(World *world, BodyId id, Vec2 delta, Hit *hit);

/* The oldest solid that the body would overlap if it were `offset` away, or NO_BODY. */
BodyId body_overlaps(World *world, BodyId id, Vec2 offset);

/* Lets the body start falling through the one-way platforms under it. Returns false if it stands on
 * anything else. */
bool body_drop_through(World *world, BodyId id);
