/* Adds pairs to a world's contact table, and removes them. */
#pragma once

#include "physics/physics.h"

/* Adds a pair, without an event. NO_INDEX if there is no memory. */
uint32_t contact_add(World *world, BodyId a, BodyId b);

/* Removes a pair, with its end event. */
void contact_end(World *world, uint32_t index);
