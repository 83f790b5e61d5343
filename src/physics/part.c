#include "physics/part.h"

#include "physics/dynamics/sleep.h"
#include "physics/events.h"
#include "physics/mass.h"
#include "physics/outline.h"
#include "physics/sensors.h"

#include <string.h>

PartDef part_defaults(const BodyDef *body, ShapeKind shape) {
    return (PartDef){.shape = (uint8_t)shape,
                     .layer = body->layer,
                     .sensor = body->sensor,
                     .hidden = body->hidden,
                     .color = body->color,
                     .ignore = body->ignore,
                     .restitution = body->restitution,
                     .friction = body->friction};
}

PartId world_next_part_id(const World *world) {
    return world->first_free_part == NO_PART ? world->parts.count : world->first_free_part;
}

const PartDef *part_def(const World *world, PartId id) {
    return &part_at(world, id)->def;
}

BodyId part_body(const World *world, PartId id) {
    return part_at(world, id)->body;
}

PartId body_first_part(const World *world, BodyId body) {
    const Extras *extras = body_extras(body_at(world, body));
    return extras ? extras->first_part : NO_PART;
}

PartId part_next(const World *world, PartId id) {
    return part_at(world, id)->next;
}

uint32_t body_part_count(const World *world, BodyId body) {
    const Extras *extras = body_extras(body_at(world, body));
    return extras ? extras->part_count : 0;
}

/* The link in a body's list that leads to the part `id`, or for NO_PART, the one at the end. */
static PartId *find_link(const World *world, BodyId body, PartId id) {
    PartId *link = &body_extras(body_at(world, body))->first_part;
    while (*link != id) link = &part_at(world, *link)->next;
    return link;
}

static void link_last(World *world, PartId id) {
    Part *part = part_at(world, id);
    *find_link(world, part->body, NO_PART) = id;
    part->next = NO_PART;
}

void part_make_newest(World *world, PartId id) {
    *find_link(world, part_body(world, id), id) = part_next(world, id);
    link_last(world, id);
}

static void free_points(Pool *pool, PartDef *def) {
    array_release(pool, (Vec2 *)def->points, (size_t)def->point_count * sizeof(Vec2));
    def->points = NULL;
    def->point_count = 0;
}

/* Prepares the shapes of `def`, and gives it a copy of its points. False if there is no memory. */
static bool prepare(World *world, BodyId body, PartDef *def) {
    OutlineDef outline = outline_of_part(&body_at(world, body)->def, def);
    if (!outline_prepare(world, &outline, false)) return false;
    size_t bytes = (size_t)outline.point_count * sizeof(Vec2);
    Vec2 *points = bytes ? arena_alloc(world->pool.arena, bytes) : NULL;
    if (bytes && !points) {
        world->pool.starved = true;
        geometry_discard_built(world);
        return false;
    }
    world->pool.bytes += bytes;
    def->points = bytes ? memcpy(points, outline.points, bytes) : NULL;
    def->point_count = outline.point_count;
    return true;
}

PartId part_create(World *world, BodyId body, const PartDef *def) {
    PartId id = world_next_part_id(world);
    PartDef own = *def;
    if (!array_reserve(&world->pool, &world->parts, id + 1) || !body_give_extras(world, body) ||
        !body_give_geometry(world, body) || !prepare(world, body, &own)) {
        return NO_PART;
    }
    wake_touching(world, body);
    if (id == world->parts.count) {
        world->parts.count++;
    } else {
        world->first_free_part = part_next(world, id);
    }
    *part_at(world, id) = (Part){.def = own, .body = body};
    link_last(world, id);
    body_extras(body_at(world, body))->part_count++;
    outline_install(world, body, id);
    body_update_mass(world, body);
    body_announce(world, body);
    return id;
}

static bool collides_alike(const PartDef *a, const PartDef *b) {
    return a->layer == b->layer && a->ignore == b->ignore && a->friction == b->friction &&
           a->restitution == b->restitution && a->has_density == b->has_density &&
           a->density == b->density;
}

void part_set(World *world, PartId id, const PartDef *def) {
    Part *part = part_at(world, id);
    const BodyDef *body = &body_at(world, part->body)->def;
    OutlineDef old = outline_of_part(body, &part->def), wanted = outline_of_part(body, def);
    bool reshaped = !outlines_are_equal(&old, &wanted) || def->sensor != part->def.sensor;
    bool changed = reshaped || !collides_alike(&part->def, def);
    PartDef own = *def;
    if (reshaped) {
        if (!prepare(world, part->body, &own)) return;
        free_points(&world->pool, &part->def);
    } else {
        own.points = part->def.points;
        own.point_count = part->def.point_count;
    }
    if (changed) wake_touching(world, part->body);
    part->def = own;
    if (!changed) return;
    if (reshaped) outline_install(world, part->body, id);
    outline_refresh(world, part->body, id);
    body_update_mass(world, part->body);
    body_announce(world, part->body);
}

static void retire(World *world, PartId id) {
    Part *part = part_at(world, id);
    outline_remove(world, part->body, id);
    *find_link(world, part->body, id) = part->next;
    body_extras(body_at(world, part->body))->part_count--;
    free_points(&world->pool, &part->def);
    *part = (Part){.body = NO_BODY, .next = NO_PART, .removed_tick = world->tick};
    if (world->oldest_removed_part == NO_PART) {
        world->oldest_removed_part = id;
    } else {
        part_at(world, world->newest_removed_part)->next = id;
    }
    world->newest_removed_part = id;
}

void part_remove(World *world, PartId id) {
    BodyId body = part_body(world, id);
    wake_touching(world, body);
    sensors_forget_part(world, body, id);
    retire(world, id);
    Shape *own = body_first_shape(world, body_at(world, body));
    if (own->next == NO_SHAPE && body_at(world, body)->def.shape == SHAPE_CIRCLE) {
        geometry_free(&world->pool, own->geometry); /* The solver is quicker with plain circles. */
        own->geometry = NULL;
    }
    body_update_mass(world, body);
    body_announce(world, body);
}

void parts_remove_all(World *world, BodyId body) {
    for (PartId id; (id = body_first_part(world, body)) != NO_PART;) retire(world, id);
}

PartId world_reclaim_part(World *world) {
    PartId id = world->oldest_removed_part;
    if (id == NO_PART || world->dynamics.has_ended_shapes) return NO_PART;
    Part *part = part_at(world, id);
    if (events_may_name(world, part->removed_tick)) return NO_PART;
    world->oldest_removed_part = part->next;
    part->next = world->first_free_part;
    world->first_free_part = id;
    return id;
}

void parts_free(World *world) {
    for (PartId id = 0; id < world->parts.count; id++)
        free_points(&world->pool, &part_at(world, id)->def);
    array_free(&world->pool, &world->parts);
}
