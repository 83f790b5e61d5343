/* Finds the shapes of a world that are near a box or a path, and keeps the spatial hash up to date.
 */
#pragma once

#include "physics/state.h"

/* Places a body, and brings the entries of its shapes in the hash up to date. */
void body_rehash(World *world, BodyId id);

/* Takes a shape out of the hash. */
void shape_unhash(World *world, ShapeId id);

/* Rehashes the kinematic bodies in `World.unfiled`, and empties it. */
void world_file_movers(World *world);

/* As `hash_search`, whose items are shapes. It also finds the bounds, and sees every body where it
 * is now. The shapes that it visits are placed. */
void world_search(World *world, Probe *probe);

/* The kinds of shape that a query with this filter looks at. */
static inline unsigned kinds_of_filter(Filter filter) {
    return KIND_STATIC | KIND_KINEMATIC | KINDS_DYNAMIC | (filter.sensors ? KIND_SENSOR : 0);
}

/* Appends to `World.found` the body of each shape of `kinds` whose bounding box meets `box` along
 * `delta`. A body of several shapes may come several times. */
void world_gather(World *world, unsigned kinds, Aabb box, Vec2 delta);

/* Puts the bodies in `World.found`, from `first` on, in creation order, without repeats. */
void world_sort_found(World *world, uint32_t first);
