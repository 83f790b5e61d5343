/* Advances a world's dynamic bodies. pipeline.h describes the stages. */
#pragma once

#include "physics/types.h"

#define THREAD_LIMIT 64

/* `dt` is from 0 to LONGEST_STEP. Only one thread at a time may step any world, since all worlds
 * share the worker threads and the scratch memory. */
void world_step(World *world, double dt);

/* Makes a world use one instruction set. False, changing nothing, if the processor lacks it. */
bool world_use_path(World *world, VectorPath path);

/* Sets how many threads a step may use, up to THREAD_LIMIT; or with 0, which is the default, one
 * for each core, up to 8. Small worlds use one anyway. Results do not depend on it. */
void physics_use_threads(int count);

/* Frees what `World.dynamics` holds. */
void dynamics_free(World *world);
