/* Rays.
 *
 * A ray skips each outline that it starts inside. It passes along an edge or past a corner, but not
 * between two shapes that touch each other. */
#pragma once

#include "physics/types.h"

/* Finds the first hit. False if there is none. */
bool world_raycast(World *world, Vec2 from, Vec2 to, Filter filter, Hit *hit);

/* A list that the world owns. It is good until the next call that takes a mutable world. */
typedef struct HitList {
    const Hit *hits;
    uint32_t count;
} HitList;

/* A hit for each time that the ray enters an outline or crosses a chain, nearest first. */
HitList world_raycast_all(World *world, Vec2 from, Vec2 to, Filter filter);
