/* Moving platforms. */
#pragma once

#include "physics/types.h"

/* Moves and turns a kinematic body as a platform, which carries its riders and shoves what is in
 * its way. Returns the bodies that it crushed, in creation order. */
BodyList body_push(World *world, BodyId id, Vec2 delta, double turn);
