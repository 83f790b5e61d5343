/* Continuous collision against walls.
 *
 * A step's contacts cover the paths that it predicted. A body that a collision or a joint sent
 * elsewhere has its real path swept here, and stops at the static or resting kinematic shapes that
 * it would have passed through. It keeps its velocity, so the next step makes the bounce. */
#pragma once

#include "physics/types.h"

/* The body has already made its `motion` and its `turn`, which are cut short along with its place.
 * It goes at most `fraction` of its way. */
void continuous_sweep(World *world, BodyId id, double fraction);
