/* Works out a body's mass, centre of mass and inertia from its shapes.
 *
 * An outline that has a density weighs that times its area. A part with none of its own has its
 * body's. The mass that the game gave is spread, by area, over the outlines that are left. A sensor
 * weighs nothing, unless it is a part with its own density or the body has only sensors. */
#pragma once

#include "physics/state.h"

/* Call it after any change to a body's shapes, mass or densities. It also brings up to date
 * everything else that the body and its shapes keep about their sizes. A body that has a density
 * anywhere must have extras. */
void body_update_mass(World *world, BodyId id);

/* The mass of the parts that have densities of their own. */
double body_dense_part_mass(const World *world, BodyId id);
