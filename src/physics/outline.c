#include "physics/outline.h"

#include "core/assert.h"
#include "physics/dynamics/contact.h"
#include "physics/dynamics/sleep.h"
#include "physics/search.h"
#include "physics/sensors.h"
#include "physics/shape.h"

#include <string.h>

bool def_is_plain(const BodyDef *def) {
    return def->shape == SHAPE_CIRCLE ||
           (def->shape == SHAPE_BOX && def->angle == 0 && def->type != BODY_DYNAMIC);
}

bool outline_prepare(World *world, const OutlineDef *outline, bool is_plain) {
    world->built.count = 0;
    if (is_plain ? !array_push(&world->pool, &world->built, NULL) : !geometry_build(world, outline))
        return false;
    ASSERT(world->built.count > 0);
    if (shapes_reserve(world, world->built.count)) return true;
    geometry_discard_built(world);
    return false;
}

/* The link to an outline's first shape. If it has none, the link at the end of the body's list. */
static ShapeId *find_link(const World *world, BodyId id, PartId part) {
    ShapeId *link = &body_at(world, id)->first_shape;
    while (part != NO_PART && *link != NO_SHAPE && shape_at(world, *link)->part != part)
        link = &shape_at(world, *link)->next;
    return link;
}

static bool is_of_outline(const World *world, ShapeId at, PartId part) {
    return at != NO_SHAPE && shape_at(world, at)->part == part;
}

static void remove_shapes(World *world, ShapeId *link, PartId part) {
    while (is_of_outline(world, *link, part)) {
        ShapeId id = *link;
        Shape *shape = shape_at(world, id);
        *link = shape->next;
        shape_unhash(world, id);
        world->sensor_count -= shape->sensor;
        geometry_free(&world->pool, shape->geometry);
        shape->geometry = NULL;
        shape->convex.hull = NULL;
        shape->removed = true;
        ShapeId *list =
            contacts_note_removal(world) ? &world->first_removed_shape : &world->first_free_shape;
        shape->next = *list;
        *list = id;
    }
}

void outline_remove(World *world, BodyId id, PartId part) {
    remove_shapes(world, find_link(world, id, part), part);
}

static bool can_keep_ids(const World *world, ShapeId at, PartId part, bool sensor) {
    uint32_t count = 0;
    for (; is_of_outline(world, at, part); at = shape_at(world, at)->next) {
        count += shape_at(world, at)->sensor == sensor;
    }
    return count == world->built.count;
}

void outline_install(World *world, BodyId id, PartId part) {
    Body *body = body_at(world, id);
    bool sensor = part == NO_PART ? body->def.sensor : part_at(world, part)->def.sensor;
    ShapeId *link = find_link(world, id, part);
    bool keeps_ids = can_keep_ids(world, *link, part, sensor);
    if (!keeps_ids) remove_shapes(world, link, part);
    for (uint32_t i = 0; i < world->built.count; i++) {
        if (!keeps_ids) {
            ShapeId added = shape_take_id(world);
            Shape *shape = shape_at(world, added);
            *shape = (Shape){.body = id,
                             .part = part,
                             .next = *link,
                             .sensor = sensor,
                             .is_piece = world->built.count > 1,
                             .changed = shape->changed};
            *link = added;
            world->sensor_count += sensor;
        }
        Shape *shape = shape_at(world, *link);
        geometry_free(&world->pool, shape->geometry);
        shape->geometry = world->built.items[i];
        link = &shape->next;
    }
    world->built.count = 0;
    body->is_placed = false;
    outline_refresh(world, id, part);
}

void outline_refresh(World *world, BodyId id, PartId part) {
    const BodyDef *own = &body_at(world, id)->def;
    const PartDef *def = part == NO_PART ? NULL : &part_at(world, part)->def;
    for (ShapeId at = *find_link(world, id, part); is_of_outline(world, at, part);
         at = shape_at(world, at)->next) {
        Shape *shape = shape_at(world, at);
        shape->layer = def ? def->layer : own->layer;
        shape->ignore = def ? def->ignore : own->ignore;
        shape->friction = (float)(def ? def->friction : own->friction);
        shape->restitution = (float)(def ? def->restitution : own->restitution);
        shape->one_way = own->one_way;
    }
}

bool body_give_geometry(World *world, BodyId id) {
    const Body *body = body_at(world, id);
    Shape *shape = body_first_shape(world, body);
    if (shape->geometry) return true;
    OutlineDef outline = outline_of_body(&body->def);
    if (!geometry_build(world, &outline)) return false;
    shape->geometry = world->built.items[--world->built.count];
    geometry_centre_on(shape->geometry, body->centroid);
    return true;
}

static size_t extras_bytes(int point_count) {
    return sizeof(Extras) + (size_t)point_count * sizeof(Vec2);
}

Extras *extras_create(Pool *pool, const BodyExtras *settings) {
    size_t bytes = extras_bytes(settings->point_count);
    Extras *extras = arena_alloc(pool->arena, bytes);
    if (!extras) {
        pool->starved = true;
        return NULL;
    }
    pool->bytes += bytes;
    *extras = (Extras){.settings = *settings, .first_part = NO_PART};
    extras->settings.points = extras->points;
    if (settings->point_count) memcpy(extras->points, settings->points, bytes - sizeof(Extras));
    return extras;
}

void extras_free(Pool *pool, Extras *extras) {
    if (extras) array_release(pool, extras, extras_bytes(extras->settings.point_count));
}

bool body_give_extras(World *world, BodyId id) {
    BodyDef *def = &body_at(world, id)->def;
    if (!def->extras) def->extras = (BodyExtras *)extras_create(&world->pool, def_extras(def));
    return def->extras != NULL;
}

void body_announce(World *world, BodyId id) {
    const Body *body = body_at(world, id);
    body_rehash(world, id);
    for (ShapeId at = body->first_shape; at != NO_SHAPE; at = shape_at(world, at)->next)
        contacts_renew(world, at);
    if (body->def.type != BODY_DYNAMIC) wake_near(world, id, (Vec2){0, 0}, 0);
    if (body->def.type == BODY_DYNAMIC) {
        double to_centre = vec2_length(outline_pivot(body->def.shape, body->def.size)) +
                           vec2_length(body->centroid);
        world->largest_reach = greater(world->largest_reach, (to_centre + body->reach) * 1.001);
    }
    sensors_defer(world, id);
}
