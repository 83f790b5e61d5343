/* A sweep stamps each overlap that it finds to hold at the end of the path. Then the body's
 * overlaps that lack the stamp are ended. */
#include "physics/sensors.h"

#include "physics/collision/distance.h"
#include "physics/dynamics/contact.h"
#include "physics/events.h"
#include "physics/overlaps.h"
#include "physics/search.h"
#include "physics/shape.h"

#include <stdlib.h>

typedef struct SensorSearch {
    Probe probe;
    World *world;
    const Shape *shape;
    Convex start;
    bool in_step;
} SensorSearch;

static void stamp(const World *world, Overlap *overlap, const ShapeId shapes[2]) {
    int side = overlap->bodies[1] == shape_at(world, shapes[0])->body;
    overlap->shapes[side] = shapes[0];
    overlap->shapes[!side] = shapes[1];
    overlap->seen = world->overlaps.sweep;
}

static void sense(Probe *probe, ShapeId other_id) {
    const SensorSearch *search = (SensorSearch *)probe;
    World *world = search->world;
    const Shape *shape = search->shape, *other = shape_at(world, other_id);
    const Body *body = body_at(world, shape->body), *other_body = body_at(world, other->body);
    if (body == other_body || !shapes_interact(shape, other)) return;
    if (body->def.type == BODY_STATIC && other_body->def.type == BODY_STATIC) return;

    Convex moving = shape->convex, obstacle = other->convex;
    Crossing crossing = {.fraction = 0,
                         .order = other_body->order,
                         .shapes = {shape_id(world, shape), other_id},
                         .is_inside = convex_overlap(moving, obstacle)};
    Overlap *known = overlap_find(world, shape, other);
    if (known) {
        if (crossing.is_inside) stamp(world, known, crossing.shapes);
        return;
    }
    bool both_moved = search->in_step && other_body->def.type == BODY_DYNAMIC;
    Vec2 other_delta = both_moved ? other_body->motion : (Vec2){0, 0};
    Vec2 relative = vec2_sub(probe->delta, other_delta);
    Convex other_start = convex_moved(obstacle, vec2_scale(other_delta, -1));
    Impact impact;
    if (convex_cast(search->start, other_start, relative, tolerance_at(moving.core.min), &impact)) {
        moving = convex_moved(search->start, vec2_scale(probe->delta, impact.fraction));
        obstacle = convex_moved(other_start, vec2_scale(other_delta, impact.fraction));
        crossing.fraction = impact.fraction;
        crossing.normal = impact.normal;
    } else if (crossing.is_inside) {
        crossing.normal = convex_separation(moving, obstacle).normal;
    } else {
        return;
    }
    crossing.point = convex_contact_point(moving, obstacle, crossing.normal);
    crossing.speed = -vec2_dot(relative, crossing.normal) /
                     (world->last_dt > 0 ? world->last_dt : world->characters.tick_length);
    (void)array_push(&world->pool, &world->overlaps.crossings, crossing);
}

static int earliest_first(const void *first, const void *second) {
    const Crossing *a = first, *b = second;
    if (a->fraction != b->fraction) return a->fraction < b->fraction ? -1 : 1;
    if (a->order != b->order) return a->order < b->order ? -1 : 1;
    int side = a->shapes[0] == b->shapes[0];
    return (a->shapes[side] > b->shapes[side]) - (a->shapes[side] < b->shapes[side]);
}

/* Empties the list of crossings, and returns how many it held. They are left in order. */
static uint32_t take_crossings(World *world) {
    uint32_t count = world->overlaps.crossings.count;
    if (count > 1) qsort(world->overlaps.crossings.items, count, sizeof(Crossing), earliest_first);
    world->overlaps.crossings.count = 0;
    return count;
}

static void report(World *world, const Crossing *crossing, bool begins) {
    const Shape *a = shape_at(world, crossing->shapes[0]),
                *b = shape_at(world, crossing->shapes[1]);
    events_add(world, (ContactEvent){.point = crossing->point,
                                     .a = a->body,
                                     .b = b->body,
                                     .part_a = a->part,
                                     .part_b = b->part,
                                     .nx = (float)crossing->normal.x,
                                     .ny = (float)crossing->normal.y,
                                     .speed = (float)greater(crossing->speed, 0),
                                     .begins = begins});
}

/* An outline that went right through a sensor begins here too, and ends with those that it left. */
static void begin_overlaps(World *world, BodyId id, Vec2 delta, bool in_step) {
    body_place(world, id);
    for (const Shape *shape = body_first_shape(world, body_at(world, id)); shape;
         shape = shape_next(world, shape)) {
        /* In a step, an awake solid finds the sensor for itself. */
        unsigned kinds = KIND_SENSOR;
        if (shape->sensor) kinds |= KINDS_BLOCKING | (in_step ? KIND_ASLEEP : KINDS_DYNAMIC);
        Convex start = convex_moved(shape->convex, vec2_scale(delta, -1));
        Aabb box = aabb_grown(convex_bounds(start), tolerance_at(start.core.min));
        SensorSearch search = {
            {box, delta, 1, kinds, sense, shape->ignore}, world, shape, start, in_step};
        world_search(world, &search.probe);
    }
    uint32_t count = take_crossings(world);
    /* A solid that has become a sensor ends its contacts before it begins any overlap. */
    if (count) contacts_end_removed(world);
    for (uint32_t i = 0; i < count; i++) {
        const Crossing *crossing = &world->overlaps.crossings.items[i];
        const ShapeId *shapes = crossing->shapes;
        Overlap *overlap =
            overlap_find(world, shape_at(world, shapes[0]), shape_at(world, shapes[1]));
        if (!overlap) {
            overlap = overlap_add(world, shapes[0], shapes[1]);
            if (overlap) report(world, crossing, true);
        }
        if (overlap && crossing->is_inside) stamp(world, overlap, shapes);
    }
}

/* The shape of one side that last overlapped, or if that has gone, another of the same outline. */
static ShapeId shape_of_side(World *world, const Overlap *overlap, int side) {
    const Shape *shape = shape_at(world, overlap->shapes[side]);
    body_place(world, overlap->bodies[side]);
    if (shape->removed || shape->body != overlap->bodies[side] ||
        shape->part != overlap->parts[side]) {
        shape = body_first_shape(world, body_at(world, overlap->bodies[side]));
        while (shape->part != overlap->parts[side]) shape = shape_next(world, shape);
    }
    return shape_id(world, shape);
}

/* How the body `id`, which has just come along `delta`, left an overlap. */
static Crossing exit_from(World *world, const Overlap *overlap, BodyId id, Vec2 delta) {
    int side = overlap->bodies[1] == id;
    Crossing crossing = {
        .order = body_at(world, overlap->bodies[!side])->order,
        .shapes = {shape_of_side(world, overlap, side), shape_of_side(world, overlap, !side)}};
    Convex own = shape_at(world, crossing.shapes[0])->convex,
           other = shape_at(world, crossing.shapes[1])->convex;
    crossing.normal = convex_separation(own, other).normal;
    crossing.point = convex_contact_point(own, other, crossing.normal);
    Impact back;
    if (convex_cast(own, other, vec2_scale(delta, -1), tolerance_at(own.core.min), &back))
        crossing.fraction = 1 - back.fraction;
    return crossing;
}

/* Ends the overlaps of a body that lack the present stamp. */
static void end_overlaps(World *world, BodyId id, Vec2 delta) {
    Overlaps *overlaps = &world->overlaps;
    for (uint32_t index = body_at(world, id)->first_overlap, next; index != NO_INDEX;
         index = next) {
        const Overlap *overlap = &overlaps->all.items[index];
        next = overlap_next(overlap, id);
        if (overlap->seen == overlaps->sweep) continue;
        Crossing crossing = exit_from(world, overlap, id, delta);
        (void)array_push(&world->pool, &overlaps->crossings, crossing);
        overlap_remove(world, index);
    }
    for (uint32_t i = 0, count = take_crossings(world); i < count; i++)
        report(world, &overlaps->crossings.items[i], false);
}

void sensors_sweep(World *world, BodyId id, Vec2 delta) {
    world->overlaps.sweep++;
    begin_overlaps(world, id, delta, false);
    end_overlaps(world, id, delta);
}

void sensors_forget_body(World *world, BodyId id) {
    world->overlaps.sweep++;
    end_overlaps(world, id, (Vec2){0, 0});
}

void sensors_forget_part(World *world, BodyId id, PartId part) {
    world->overlaps.sweep++;
    for (uint32_t index = body_at(world, id)->first_overlap; index != NO_INDEX;) {
        Overlap *overlap = &world->overlaps.all.items[index];
        if (overlap->parts[overlap->bodies[1] == id] != part) overlap->seen = world->overlaps.sweep;
        index = overlap_next(overlap, id);
    }
    end_overlaps(world, id, (Vec2){0, 0});
}

/* Files an awake body's sensors under their whole paths, so that whatever crossed one finds it. */
static void hash_sensor_paths(World *world, BodyId id) {
    const Body *body = body_at(world, id);
    body_place(world, id);
    for (const Shape *shape = body_first_shape(world, body); shape;
         shape = shape_next(world, shape)) {
        if (!shape->sensor) continue;
        Aabb path = aabb_swept(convex_bounds(shape->convex), vec2_scale(body->motion, -1));
        hash_put(&world->hash, &world->pool, shape_id(world, shape), KIND_SENSOR, shape->layer,
                 path);
    }
}

static void note_found(Probe *probe, ShapeId id) {
    (void)id;
    probe->limit = 0;
}

/* A quick test that spares most bodies from being placed. */
static bool passed_near_sensor(World *world, const Body *body) {
    Vec2 centre = body_centre(body);
    Aabb box = aabb_grown((Aabb){centre, centre}, body->reach * 1.001 + tolerance_at(centre));
    Probe probe = {box, vec2_scale(body->motion, -1), 1, KIND_SENSOR, note_found, 0};
    hash_search(&world->hash, &probe);
    return probe.limit == 0;
}

void sensors_follow_step(World *world) {
    const BodyId *first = world->awake.items, *end = first + world->awake.count;
    world->overlaps.sweep++;
    for (const BodyId *id = first; id < end; id++) {
        if (body_at(world, *id)->has_sensor) hash_sensor_paths(world, *id);
    }
    for (const BodyId *id = first; id < end; id++) {
        const Body *body = body_at(world, *id);
        if (body->has_sensor || passed_near_sensor(world, body))
            begin_overlaps(world, *id, body->motion, true);
    }
    for (const BodyId *id = first; id < end; id++) {
        const Body *body = body_at(world, *id);
        if (body->first_overlap != NO_INDEX) end_overlaps(world, *id, body->motion);
        if (body->has_sensor) body_rehash(world, *id);
    }
}

void sensors_defer(World *world, BodyId id) {
    Body *body = body_at(world, id);
    if (body->unsensed || (!world->sensor_count && body->first_overlap == NO_INDEX)) return;
    body->unsensed = true;
    world->unsensed.items[world->unsensed.count++] = id;
}

void sensors_catch_up(World *world) {
    for (uint32_t i = 0; i < world->unsensed.count; i++) {
        BodyId id = world->unsensed.items[i];
        body_at(world, id)->unsensed = false;
        if (!body_at(world, id)->removed) sensors_sweep(world, id, (Vec2){0, 0});
    }
    world->unsensed.count = 0;
}
