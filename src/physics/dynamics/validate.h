/* Checks the invariants of a world's contacts, islands and joints. It is for assertions and tests,
 * and takes time in proportion to all of them. */
#pragma once

#include "physics/types.h"

/* Call it just after a step. */
bool dynamics_are_valid(const World *world);
