/* Records a world's begin and end events, and tracks which bodies are inside sensors. */
#pragma once

#include "physics/physics.h"

/* `normal` points from b to a. The two may be in either order. */
void events_add(World *world, bool begins, BodyId a, BodyId b, Vec2 point, Vec2 normal,
                double speed);

/* The same without a look at the bodies, which the caller marks as `reported`. */
void events_push(World *world, bool begins, BodyId a, BodyId b, Vec2 point, Vec2 normal,
                 double speed);

/* Drops what is too old, now that `ticks` more have passed. */
void events_age(World *world, uint32_t ticks);

/* Reports the sensors that a body entered and left as it came to where it is along `delta`; or, for
 * a sensor, the bodies. */
void sensors_sweep(World *world, BodyId id, Vec2 delta);

/* The same for every awake body, which a step has just taken along its `motion`. */
void sensors_follow_step(World *world);

/* Has `sensors_catch_up` look at a body that has jumped or changed. It waits because a script sets
 * x and y in turn, and the place in between is not real. */
void sensors_defer(World *world, BodyId id);
void sensors_catch_up(World *world);
