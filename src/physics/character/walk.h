/* The moves of a character that has a `max_slope` or a `step_height`, and so tells floors from
 * walls. */
#pragma once

#include "physics/types.h"

/* As `body_move`, for a solid body. */
MoveResult body_walk(World *world, BodyId id, Vec2 delta);
