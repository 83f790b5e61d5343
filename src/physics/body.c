#include "physics/dynamics/contact.h"
#include "physics/dynamics/sleep.h"
#include "physics/events.h"
#include "physics/state.h"

#include <string.h>

BodyDef body_defaults(ShapeKind shape) {
    return (BodyDef){
        .shape = (uint8_t)shape, .color = {0x94, 0xa3, 0xb8, 0xff}, .mass = 1, .gravity_scale = 1};
}

static unsigned kind_of(const Body *body) {
    if (body->def.sensor) return KIND_SENSOR;
    if (body->def.type == BODY_STATIC) return KIND_STATIC;
    if (body->def.type == BODY_KINEMATIC) return KIND_KINEMATIC;
    return body->list_index == NO_INDEX ? KIND_ASLEEP : KIND_AWAKE;
}

void body_rehash(World *world, BodyId id) {
    const Body *body = body_at(world, id);
    unsigned kind = kind_of(body);
    if (kind == KIND_AWAKE && world->hash_is_stale) {
        hash_remove(&world->hash, id);
    } else {
        hash_put(&world->hash, &world->pool, id, kind, body->def.layer, body_bounds(body));
    }
}

void body_enlist(World *world, IndexList *list, BodyId id) {
    body_at(world, id)->list_index = list->count;
    list->items[list->count++] = id;
}

void body_delist(World *world, IndexList *list, BodyId id) {
    Body *body = body_at(world, id);
    BodyId last = list->items[--list->count];
    list->items[body->list_index] = last;
    body_at(world, last)->list_index = body->list_index;
    body->list_index = NO_INDEX;
    body_forget_motion(body);
}

/* Enters the body in the lists and counts that its type calls for. */
static void join(World *world, BodyId id) {
    const BodyDef *def = body_def(world, id);
    world->sensor_count += def->sensor;
    if (def->type == BODY_DYNAMIC) {
        world->dynamic_count++;
        body_enlist(world, &world->awake, id);
    }
}

static void leave(World *world, BodyId id) {
    const Body *body = body_at(world, id);
    bool dynamic = body->def.type == BODY_DYNAMIC;
    world->sensor_count -= body->def.sensor;
    world->dynamic_count -= dynamic;
    if (body->list_index != NO_INDEX)
        body_delist(world, dynamic ? &world->awake : &world->moved, id);
}

/* Tells the hash, sleepers and sensors of a body that has appeared where it is. */
static void arrive(World *world, BodyId id) {
    const Body *body = body_at(world, id);
    body_rehash(world, id);
    if (body->def.type != BODY_DYNAMIC) wake_near(world, id, (Vec2){0, 0}, 0);
    sensors_defer(world, id);
}

static bool reserve_body(World *world) {
    Pool *pool = &world->pool;
    if (world->order_holes > world->order.count / 2) world_close_order_holes(world);
    if (!array_reserve(pool, &world->order, world->order.count + 1)) return false;
    if (world->first_free != NO_BODY) return true;
    uint32_t count = world->bodies.count + 1;
    return array_reserve(pool, &world->bodies, count) &&
           array_reserve(pool, &world->listed, count) &&
           array_reserve(pool, &world->unfiled, count) &&
           array_reserve(pool, &world->awake, count) && array_reserve(pool, &world->moved, count) &&
           array_reserve(pool, &world->unsensed, count) &&
           array_reserve(pool, &world->retired, count) && hash_reserve(&world->hash, pool, count);
}

BodyId world_next_id(const World *world) {
    return world->first_free == NO_BODY ? world->bodies.count : world->first_free;
}

BodyId body_create(World *world, const BodyDef *def) {
    if (!reserve_body(world)) return NO_BODY;
    Geometry *geometry = NULL;
    if (def_needs_geometry(def) && !(geometry = geometry_create(&world->pool, def))) return NO_BODY;
    BodyId id = world->first_free;
    Body before = {0}; /* A reused id may still be in two lists. */
    if (id == NO_BODY) {
        id = world->bodies.count++;
    } else {
        world->first_free = body_at(world, id)->list_index;
        before = *body_at(world, id);
    }
    *body_at(world, id) = (Body){.def = *def,
                                 .moved_tick = world->tick - 1,
                                 .order = world->order.count,
                                 .list_index = NO_INDEX,
                                 .first_touch = NO_INDEX,
                                 .carrier = NO_BODY,
                                 .unsensed = before.unsensed,
                                 .unfiled = before.unfiled};
    body_at(world, id)->def.extras = (BodyExtras *)geometry;
    world->geometry_count += geometry != NULL;
    world->order.items[world->order.count++] = id;
    if (id < BOUND_COUNT) return id;
    if (world->is_listed) world->listed.items[world->listed.count++] = id;
    join(world, id);
    arrive(world, id);
    return id;
}

static void end_touches(World *world, BodyId id) {
    while (body_at(world, id)->first_touch != NO_INDEX) {
        contact_end(world, body_at(world, id)->first_touch);
    }
}

void body_remove(World *world, BodyId id) {
    Body *body = body_at(world, id);
    wake_touching(world, id);
    end_touches(world, id);
    leave(world, id);
    hash_remove(&world->hash, id);
    world->is_listed = false;
    world->geometry_count -= body->def.extras != NULL;
    geometry_destroy(&world->pool, body_geometry(body));
    body->def = body_defaults(SHAPE_BOX);
    body->removed = true;
    body->moved_tick = world->tick;

    IndexList *retired = &world->retired;
    if (retired->count == retired->capacity) {
        retired->count -= world->retired_head;
        memmove(retired->items, retired->items + world->retired_head, retired->count * sizeof id);
        world->retired_head = 0;
    }
    retired->items[retired->count++] = id;
}

BodyId world_reclaim(World *world) {
    IndexList *retired = &world->retired;
    if (world->retired_head == retired->count) return NO_BODY;
    BodyId id = retired->items[retired->count - 1];
    if (!body_at(world, id)->reported || world->events.count + world->old_events.count == 0) {
        retired->count--;
    } else {
        id = retired->items[world->retired_head];
        if (world->tick - body_at(world, id)->moved_tick < 2) return NO_BODY;
        world->retired_head++;
    }
    world->order.items[body_at(world, id)->order] = NO_BODY;
    world->order_holes++;
    body_at(world, id)->list_index = world->first_free;
    world->first_free = id;
    return id;
}

const BodyDef *body_def(const World *world, BodyId id) {
    return &body_at(world, id)->def;
}

static bool responds_alike(const BodyDef *a, const BodyDef *b) {
    return !vec2_differ(a->velocity, b->velocity) && a->mass == b->mass && a->drag == b->drag &&
           a->gravity_scale == b->gravity_scale && a->rotates == b->rotates &&
           def_extras(a)->spin == def_extras(b)->spin;
}

static bool meets_alike(const BodyDef *a, const BodyDef *b) {
    return defs_share_outline(a, b) && a->layer == b->layer && a->ignore == b->ignore &&
           a->one_way == b->one_way && a->friction == b->friction &&
           a->restitution == b->restitution &&
           def_extras(a)->rolling_friction == def_extras(b)->rolling_friction;
}

/* The figure that a body is to have for `def`: its own if that will do. False if there is no
 * memory. A body keeps a figure that it has ceased to need, for it is likely to turn again. */
static bool prepare_geometry(World *world, const Body *body, const BodyDef *def,
                             Geometry **geometry) {
    *geometry = body_geometry(body);
    if (*geometry ? defs_share_outline(&body->def, def) : !def_needs_geometry(def)) return true;
    *geometry = geometry_create(&world->pool, def);
    return *geometry != NULL;
}

static void take_def(World *world, Body *body, const BodyDef *def, Geometry *geometry) {
    Geometry *old = body_geometry(body);
    BodyExtras extras = *def_extras(def);
    body->def = *def;
    body->def.extras = (BodyExtras *)geometry;
    if (old && def->type == BODY_DYNAMIC && !def->rotates) old->turn = 0;
    if (geometry != old) {
        world->geometry_count += !old;
        geometry_destroy(&world->pool, old);
    } else if (geometry) {
        geometry->extras.spin = extras.spin;
        geometry->extras.rolling_friction = extras.rolling_friction;
        geometry->extras.max_slope = extras.max_slope;
        if (geometry->extras.angle != extras.angle) geometry_set_angle(geometry, extras.angle);
    }
}

bool body_give_geometry(World *world, BodyId id) {
    BodyDef *def = &body_at(world, id)->def;
    if (def->extras) return true;
    def->extras = (BodyExtras *)geometry_create(&world->pool, def);
    world->geometry_count += def->extras != NULL;
    return def->extras != NULL;
}

void body_set(World *world, BodyId id, const BodyDef *def) {
    Body *body = body_at(world, id);
    Geometry *geometry;
    if (!prepare_geometry(world, body, def, &geometry)) return;
    bool teleported = vec2_differ(body->def.position, def->position) ||
                      def_extras(&body->def)->angle != def_extras(def)->angle;
    bool recast = body->def.type != def->type || body->def.sensor != def->sensor;
    if (!teleported && !recast && meets_alike(&body->def, def)) {
        if (def->type == BODY_DYNAMIC && !responds_alike(&body->def, def)) body_wake(world, id);
        take_def(world, body, def, geometry);
        return;
    }

    wake_touching(world, id);
    if (recast) {
        end_touches(world, id);
        leave(world, id);
    }
    take_def(world, body, def, geometry);
    if (recast) join(world, id);
    if (teleported) {
        body->moved_tick = world->tick - 1;
        body_forget_motion(body);
        body->carrier = NO_BODY;
    }
    arrive(world, id);
}

static inline void travel(World *world, BodyId id, Vec2 position, double turn) {
    Body *body = body_at(world, id);
    Vec2 from = body->def.position;
    if (!vec2_differ(from, position) && turn == 0) return;
    /* The solver is to feel one tick's moves, however long ago the last step was. */
    if (body->moved_tick != world->tick) body_forget_motion(body);
    body_advance(world, body, position);
    if (turn != 0) {
        body_add_angle(body, turn);
        body_geometry(body)->turn += turn;
    }
    Vec2 delta = vec2_sub(body->def.position, from);
    if (body->def.type == BODY_KINEMATIC) {
        body->motion = vec2_add(body->motion, delta);
        if (body->list_index == NO_INDEX) body_enlist(world, &world->moved, id);
    } else {
        body_wake(world, id);
    }
    if (kind_of(body) == KIND_KINEMATIC) {
        if (!body->unfiled) world->unfiled.items[world->unfiled.count++] = id;
        body->unfiled = true;
        world->unfiled_layers |= (uint64_t)1 << body->def.layer;
    } else {
        body_rehash(world, id);
    }
    if (world->sensor_count) sensors_sweep(world, id, delta);
}

void body_travel(World *world, BodyId id, Vec2 position) {
    travel(world, id, position, 0);
}

void body_swing(World *world, BodyId id, Vec2 position, double turn) {
    travel(world, id, position, turn);
}

double body_spin_from(const World *world, BodyId id, Vec2 impulse, Vec2 point) {
    const Body *body = body_at(world, id);
    if (!body_rotates(body)) return 0;
    const Geometry *geometry = body_geometry(body);
    Vec2 arm = vec2_sub(vec2_sub(point, body->def.position), geometry->centre);
    return vec2_cross(arm, impulse) / (body->def.mass * geometry->mass_data.unit_inertia);
}

bool body_is_asleep(const World *world, BodyId id) {
    const Body *body = body_at(world, id);
    return body->def.type == BODY_DYNAMIC && body->list_index == NO_INDEX;
}

bool body_is_older(const World *world, BodyId id, BodyId other) {
    return body_at(world, id)->order < body_at(world, other)->order;
}
