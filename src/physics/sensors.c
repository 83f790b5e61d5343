/* Follows which bodies are in which sensors. A pair counts unless both are static. */
#include "physics/dynamics/contact.h"
#include "physics/events.h"
#include "physics/state.h"

/* For the speed of a move made before any step has given the length of a tick. */
#define USUAL_DT (1.0 / 60)

typedef struct Sensing {
    Probe probe;
    World *world;
    BodyId id;
    Convex start;
    Vec2 delta;
    bool in_step;
} Sensing;

static bool can_sense(const Body *a, const Body *b) {
    return bodies_interact(a, b) && (a->def.type != BODY_STATIC || b->def.type != BODY_STATIC);
}

static void sense(Probe *probe, BodyId other_id) {
    Sensing *sensing = (Sensing *)probe;
    World *world = sensing->world;
    BodyId id = sensing->id;
    const Body *body = body_at(world, id), *other = body_at(world, other_id);
    if (other_id == id || !can_sense(body, other)) return;
    if (contact_find(&world->touches, id, other_id) != NO_INDEX) return;

    Convex obstacle = body_convex(other), shape = body_convex(body);
    bool inside = convex_overlap(shape, obstacle);
    Vec2 delta = sensing->delta, other_delta = {0, 0};
    if (sensing->in_step && other->def.type == BODY_DYNAMIC) {
        /* Two sensors each find the other, and `marked` says that it has had its turn. */
        if (body->def.sensor && other->marked) return;
        other_delta = other->motion;
    }
    Vec2 relative = vec2_sub(delta, other_delta);
    Convex other_start = convex_moved(obstacle, vec2_scale(other_delta, -1));
    Impact impact;
    if (convex_cast(sensing->start, other_start, relative, tolerance_at(shape.core.min), &impact)) {
        shape = convex_moved(sensing->start, vec2_scale(delta, impact.fraction));
        obstacle = convex_moved(other_start, vec2_scale(other_delta, impact.fraction));
    } else if (inside) {
        impact.normal = convex_separation(shape, obstacle).normal;
    } else {
        return;
    }
    /* A body that went right through begins here too, and ends with those that it has left. */
    if (contact_add(world, id, other_id) == NO_INDEX) return;
    double dt = world->last_dt > 0 ? world->last_dt : USUAL_DT;
    events_add(world, true, id, other_id, convex_contact_point(shape, obstacle, impact.normal),
               impact.normal, -vec2_dot(relative, impact.normal) / dt);
}

static void end_those_left(World *world, BodyId id) {
    const Body *body = body_at(world, id);
    for (uint32_t index = body->first_touch, next; index != NO_INDEX; index = next) {
        const Contact *touch = &world->touches.all.items[index];
        BodyId other_id = contact_other(touch, id);
        const Body *other = body_at(world, other_id);
        next = contact_next(&world->touches, index, id);
        if (!body->def.sensor && !other->def.sensor) continue;
        bool exists = other_id >= BOUND_COUNT || world->def.bounded;
        if (exists && can_sense(body, other) &&
            convex_overlap(body_convex(body), body_convex(other))) {
            continue;
        }
        contact_end(world, index);
    }
}

static void sweep(World *world, BodyId id, Vec2 delta, bool in_step) {
    const Body *body = body_at(world, id);
    Convex start = convex_moved(body_convex(body), vec2_scale(delta, -1));
    unsigned kinds = KIND_SENSOR;
    if (body->def.sensor) kinds |= KINDS_BLOCKING | (in_step ? KIND_ASLEEP : KINDS_DYNAMIC);
    Aabb box = aabb_grown(convex_bounds(start), tolerance_at(start.core.min));
    Sensing sensing = {
        {box, delta, 1, kinds, sense, body->def.ignore}, world, id, start, delta, in_step};
    world_search(world, &sensing.probe);
    end_those_left(world, id);
}

void sensors_sweep(World *world, BodyId id, Vec2 delta) {
    sweep(world, id, delta, false);
}

/* Awake sensors are filed under their whole paths meanwhile, so that what crossed one finds it. */
void sensors_follow_step(World *world) {
    const BodyId *first = world->awake.items, *end = first + world->awake.count;
    for (const BodyId *id = first; id < end; id++) {
        const Body *body = body_at(world, *id);
        if (!body->def.sensor) continue;
        Aabb path = aabb_swept(body_bounds(body), vec2_scale(body->motion, -1));
        hash_put(&world->hash, &world->pool, *id, KIND_SENSOR, body->def.layer, path);
    }
    for (const BodyId *id = first; id < end; id++) {
        sweep(world, *id, body_at(world, *id)->motion, true);
        body_at(world, *id)->marked = true;
    }
    for (const BodyId *id = first; id < end; id++) {
        body_at(world, *id)->marked = false;
        if (body_def(world, *id)->sensor) body_rehash(world, *id);
    }
}

void sensors_defer(World *world, BodyId id) {
    Body *body = body_at(world, id);
    if (!world->sensor_count || body->unsensed) return;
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
