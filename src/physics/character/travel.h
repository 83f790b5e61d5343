/* Takes a body to a place that the character controller has chosen for it. Unlike a teleport, this
 * is drawn smoothly, sensors on the way notice it, and the solver feels it in the next step. */
#pragma once

#include "physics/types.h"

void body_travel(World *world, BodyId id, Vec2 position);

/* The same for a kinematic body that turns as well. If its own shape is a box, that has geometry.
 */
void body_swing(World *world, BodyId id, Vec2 position, double turn);
