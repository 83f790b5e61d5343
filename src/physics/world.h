/* Creating and configuring worlds, and reading their events. */
#pragma once

#include "core/arena.h"
#include "physics/types.h"

/* NULL if there is no memory. */
World *world_create(Arena *arena, const WorldDef *def);
void world_destroy(World *world);
const WorldDef *world_def(const World *world);

/* Changes the settings, and wakes the bodies that the change affects. */
void world_set(World *world, const WorldDef *def);

/* Tells the world the number of the present tick, so that it can drop old events and motion. Call
 * it before any other call in that tick. */
void world_set_tick(World *world, uint32_t tick);

/* The seconds that a tick lasts, which are 1/60 until this is called. Conveyor belts need them to
 * carry characters in a world that is never stepped. */
void world_set_tick_length(World *world, double seconds);

/* Whether memory has run out since this was last called. */
bool world_take_starved(World *world);
size_t world_bytes(const World *world);

/* The number of unread events of this tick and the last. */
uint32_t world_count_events(World *world);

/* Oldest first. `index` is below the count. In a begin or an end, `a` is the older body. */
ContactEvent world_event(const World *world, uint32_t index);

/* Marks every event as read. */
void world_clear_events(World *world);
