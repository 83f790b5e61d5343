/* The moves of a character that does not tell floors from walls. */
#pragma once

#include "physics/types.h"

/* As `body_move`, for a solid body. */
MoveResult body_slide(World *world, BodyId id, Vec2 delta);
