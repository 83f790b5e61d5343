/* Lets groups of dynamic bodies sleep once they are all still, and wakes them. A sleeping body
 * costs a step nothing. */
#pragma once

#include "physics/physics.h"

/* Seconds for which a whole group must be still. */
#define SLEEP_DELAY 0.5F

/* Wakes a dynamic body, and all that lean on it or that it leans on. Does nothing for others. */
void body_wake(World *world, BodyId id);

/* Wakes a body of any type and whatever presses on it, before it changes or goes. */
void wake_touching(World *world, BodyId id);

/* Wakes the sleepers within `margin` of a body on the path `delta` from where it is. */
void wake_near(World *world, BodyId id, Vec2 delta, double margin);

/* Puts to sleep each group that the step just made found still. */
void sleep_still_groups(World *world);
