/* Records a world's events. world.h has the functions that read them.
 *
 * Events are about outlines, not shapes: a ball that rolls along a chain has one begin and one end,
 * however many segments it touches. Normals point from b to a, and the two may be in either order.
 */
#pragma once

#include "physics/state.h"

/* For two solid shapes that begin or cease to touch. At an end, either may be `removed`. The caller
 * marks dynamic bodies as `reported`. */
void events_begin(World *world, ShapeId a, ShapeId b, Vec2 point, Vec2 normal, double speed,
                  double impulse);
void events_end(World *world, ShapeId a, ShapeId b, Vec2 point, Vec2 normal);

void events_break(World *world, JointId joint, BodyId a, BodyId b, Vec2 point);

/* Appends an event as it is, and marks its bodies as `reported`. */
void events_add(World *world, ContactEvent event);

/* Drops the events that are too old, now that `ticks` more have passed. */
void events_age(World *world, uint32_t ticks);

/* Whether an unread event may name something that was removed in `removed_tick`. */
static inline bool events_may_name(const World *world, uint32_t removed_tick) {
    return world->events.count + world->old_events.count > 0 && world->tick - removed_tick < 2;
}

/* The slot for a pair of outlines, whichever way round they are, in a map that has room reserved.
 * Its value is zero if the pair is absent. */
static inline Cell *outline_pair_find(const CellMap *map, uint64_t a, uint64_t b) {
    return cells_find(map, a < b ? a : b, a < b ? b : a);
}

/* Finds or adds the slot. NULL if there is no memory. */
Cell *outline_pair_claim(World *world, CellMap *map, uint64_t a, uint64_t b);
