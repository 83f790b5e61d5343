/* Puts islands of dynamic bodies to sleep, and wakes them. A sleeping body costs a step nothing.
 * Waking never allocates, so it cannot fail. */
#pragma once

#include "physics/state.h"

/* Seconds for which a whole island must be still. */
#define SLEEP_DELAY 0.5F

/* Wakes a dynamic body and its island, and restarts its time at rest. Does nothing for others. */
void body_wake(World *world, BodyId id);

/* Wakes the sleepers that `shape` would collide with, in `box` or on its path `delta`. Unless they
 * are disturbed, they may sleep again as soon as they are seen to be still. */
void wake_in_box(World *world, const Shape *shape, Aabb box, Vec2 delta, bool is_disturbed);

/* Wakes a body of any type, and whatever touches it or is joined to it. Call it before the body or
 * one of its shapes changes or goes, while its shapes are still in the hash. */
void wake_touching(World *world, BodyId id);

/* Wakes the sleepers within `margin` of a static or kinematic body, anywhere on the path `delta`
 * from where it is, and those that are joined to it. */
void wake_near(World *world, BodyId id, Vec2 delta, double margin);

/* Puts to sleep each awake body that is `marked`, and clears the mark. The marked bodies must be
 * whole islands, each linked into a ring by `next_in_island`. */
void sleep_marked_bodies(World *world);
