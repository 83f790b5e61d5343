#include "physics/world.h"

#include "physics/body.h"
#include "physics/dynamics/contact.h"
#include "physics/dynamics/sleep.h"
#include "physics/dynamics/step.h"
#include "physics/events.h"
#include "physics/mass.h"
#include "physics/outline.h"
#include "physics/overlaps.h"
#include "physics/part.h"
#include "physics/sensors.h"
#include "physics/shape.h"

/* Thick enough to act as a half-plane, and thin enough to keep its face exact to 1e-9 px. */
#define BOUND_THICKNESS 0x1p22

static void place_bounds(World *world) {
    const double thick = BOUND_THICKNESS;
    Vec2 at = world->def.bounds_position, size = world->def.bounds_size;
    Vec2 upright = {thick, size.y + 2 * thick}, level = {size.x + 2 * thick, thick};
    const Vec2 places[BOUND_COUNT][2] = {
        [BOUND_LEFT] = {{at.x - thick, at.y - thick}, upright},
        [BOUND_RIGHT] = {{at.x + size.x, at.y - thick}, upright},
        [BOUND_TOP] = {{at.x - thick, at.y - thick}, level},
        [BOUND_BOTTOM] = {{at.x - thick, at.y + size.y}, level},
    };
    for (BodyId id = 0; id < BOUND_COUNT; id++) {
        body_at(world, id)->def.position = places[id][0];
        body_at(world, id)->def.size = places[id][1];
        body_at(world, id)->is_placed = false;
        body_update_mass(world, id);
        body_place(world, id);
    }
}

World *world_create(Arena *arena, const WorldDef *def) {
    World *world = arena_alloc(arena, sizeof *world);
    if (!world) return NULL;
    *world = (World){.def = *def,
                     .pool = {arena, sizeof *world, false},
                     .first_free = NO_BODY,
                     .hash_is_stale = true,
                     .first_removed_shape = NO_SHAPE,
                     .first_free_shape = NO_SHAPE,
                     .oldest_removed_part = NO_PART,
                     .first_free_part = NO_PART,
                     .characters.tick_length = 1.0 / 60};
    BodyDef bound = body_defaults(SHAPE_BOX);
    bound.size = (Vec2){1, 1};
    bound.layer = LAYER_BOUNDS;
    bound.hidden = true;
    for (int i = 0; i < BOUND_COUNT; i++) body_create(world, &bound);
    if (world->bodies.count < BOUND_COUNT) {
        world_destroy(world);
        return NULL;
    }
    place_bounds(world);
    return world;
}

void world_destroy(World *world) {
    Pool *pool = &world->pool;
    dynamics_free(world);
    IndexList *lists[] = {&world->order,   &world->listed, &world->unfiled,
                          &world->awake,   &world->moved,  &world->unsensed,
                          &world->retired, &world->found,  &world->jammed};
    for (size_t i = 0; i < sizeof lists / sizeof(IndexList *); i++) array_free(pool, lists[i]);
    for (BodyId id = 0; id < world->bodies.count; id++)
        extras_free(pool, body_extras(body_at(world, id)));
    for (ShapeId id = 0; id < world->shapes.count; id++)
        geometry_free(pool, shape_at(world, id)->geometry);
    array_free(pool, &world->bodies);
    array_free(pool, &world->shapes);
    array_free(pool, &world->built);
    array_free(pool, &world->old_events);
    array_free(pool, &world->events);
    array_free(pool, &world->keys);
    array_free(pool, &world->hits);
    array_free(pool, &world->characters.all);
    cells_free(&world->piece_touches, pool);
    hash_free(&world->hash, pool);
    overlaps_free(world);
    parts_free(world);
    arena_free(pool->arena, world);
}

const WorldDef *world_def(const World *world) {
    return &world->def;
}

void world_set(World *world, const WorldDef *def) {
    WorldDef old = world->def;
    bool new_bounds = old.bounded != def->bounded ||
                      vec2_differ(old.bounds_size, def->bounds_size) ||
                      vec2_differ(old.bounds_position, def->bounds_position);
    if (!new_bounds && !vec2_differ(old.gravity, def->gravity) && old.sleep == def->sleep) return;
    world->def = *def;
    if (new_bounds) place_bounds(world);
    for (BodyId id = BOUND_COUNT; id < world->bodies.count; id++) {
        if (body_at(world, id)->removed) continue;
        body_wake(world, id);
        if (!new_bounds) continue;
        const Body *body = body_at(world, id);
        if (body->has_sensor) sensors_defer(world, id);
        if (body->def.type != BODY_DYNAMIC) continue;
        for (ShapeId at = body->first_shape; at != NO_SHAPE; at = shape_at(world, at)->next)
            contacts_renew(world, at);
    }
}

void world_set_tick(World *world, uint32_t tick) {
    if (tick == world->tick) return;
    contacts_end_removed(world);
    events_age(world, tick - world->tick);
    world->tick = tick;
    if (world->settled_count == world->bodies.count) return;
    world->settled_count = world->bodies.count;
    array_trim(&world->pool, &world->bodies);
    array_trim(&world->pool, &world->shapes);
    array_trim(&world->pool, &world->hash.items);
}

void world_set_tick_length(World *world, double seconds) {
    world->characters.tick_length = seconds;
}

bool world_take_starved(World *world) {
    bool starved = world->pool.starved;
    world->pool.starved = false;
    return starved;
}

size_t world_bytes(const World *world) {
    return world->pool.bytes;
}

uint32_t world_count_events(World *world) {
    contacts_end_removed(world);
    sensors_catch_up(world);
    return world->old_events.count + world->events.count;
}

ContactEvent world_event(const World *world, uint32_t index) {
    uint32_t old = world->old_events.count;
    ContactEvent event =
        index < old ? world->old_events.items[index] : world->events.items[index - old];
    if (event.breaks || body_is_older(world, event.a, event.b)) return event;
    ContactEvent swapped = event;
    swapped.a = event.b;
    swapped.b = event.a;
    swapped.part_a = event.part_b;
    swapped.part_b = event.part_a;
    swapped.nx = -event.nx;
    swapped.ny = -event.ny;
    return swapped;
}

void world_clear_events(World *world) {
    world->old_events.count = world->events.count = 0;
}
