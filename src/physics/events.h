/* Makes and keeps a world's begin and end events. */
#pragma once

#include "physics/physics.h"

/* `normal` points from b to a. The two may be in either order. */
void events_add(World *world, bool begins, BodyId a, BodyId b, Vec2 point, Vec2 normal,
                double speed);

/* Drops what is too old, now that `ticks` more have passed. */
void events_age(World *world, uint32_t ticks);

/* Reports the sensors that a body entered and left as it came to where it is along `delta`; or, for
 * a sensor, the bodies. `in_step` says that awake bodies have just gone along their `motion`. */
void sensors_sweep(World *world, BodyId id, Vec2 delta, bool in_step);

/* Has `sensors_catch_up` look at a body that has jumped or changed. It waits because a script sets
 * x and y in turn, and the place in between is not real. */
void sensors_defer(World *world, BodyId id);
void sensors_catch_up(World *world);
