/* Follows which outlines are inside which sensors, and reports when they enter and leave. A pair
 * counts unless both bodies are static, or they are one body.
 *
 * One sweep reports the begins first, in the order in which they were met, and then the ends, in
 * the order in which they were left. */
#pragma once

#include "physics/types.h"

/* Reports what a body entered and left as it came to where it is along `delta`. */
void sensors_sweep(World *world, BodyId id, Vec2 delta);

/* The same for every awake body, which a step has just taken along its `motion`. */
void sensors_follow_step(World *world);

/* Has `sensors_catch_up` look at a body that has jumped or changed. The look is put off because a
 * script sets x and y one after the other, and the body was never at the place in between. */
void sensors_defer(World *world, BodyId id);
void sensors_catch_up(World *world);

/* End the overlaps of a body, or of one of its parts, that is about to be removed. */
void sensors_forget_body(World *world, BodyId id);
void sensors_forget_part(World *world, BodyId id, PartId part);
