/* Finds what stands on a platform, and what stands on that, and carries it along. */
#pragma once

#include "physics/character/push.h"

/* Whether a body stands on `base`. If so, and `point` is not NULL, that is where. */
bool body_stands_on(World *world, BodyId id, BodyId base, Vec2 *point);

/* Appends all that the platform carries to `World.found`, each after what it stands on, and makes
 * that its `carrier`. */
void riders_list(const Push *push);

/* Carries `World.found`, from `first` on, along the push, and drops them from the list. */
void riders_carry(const Push *push, uint32_t first);
