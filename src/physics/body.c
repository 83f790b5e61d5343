#include "physics/body.h"

#include "physics/dynamics/contact.h"
#include "physics/dynamics/sleep.h"
#include "physics/events.h"
#include "physics/joint.h"
#include "physics/mass.h"
#include "physics/outline.h"
#include "physics/part.h"
#include "physics/sensors.h"
#include "physics/shape.h"

#include <string.h>

BodyDef body_defaults(ShapeKind shape) {
    return (BodyDef){
        .shape = (uint8_t)shape, .color = {0x94, 0xa3, 0xb8, 0xff}, .mass = 1, .gravity_scale = 1};
}

const BodyDef *body_def(const World *world, BodyId id) {
    return &body_at(world, id)->def;
}

/* Creation order */

static void close_order_holes(World *world) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < world->order.count; i++) {
        BodyId id = world->order.items[i];
        if (id == NO_BODY) continue;
        body_at(world, id)->order = kept;
        world->order.items[kept++] = id;
    }
    world->order.count = kept;
    world->order_holes = 0;
}

BodyList world_bodies(World *world) {
    if (!world->is_listed) {
        world->listed.count = 0;
        for (uint32_t i = BOUND_COUNT; i < world->order.count; i++) {
            BodyId id = world->order.items[i];
            if (id != NO_BODY && !body_at(world, id)->removed)
                world->listed.items[world->listed.count++] = id;
        }
    }
    world->is_listed = true;
    return (BodyList){world->listed.items, world->listed.count};
}

bool world_reorder(World *world, BodyList list) {
    if (list.count != world_bodies(world).count) return false;
    uint32_t good = 0;
    for (; good < list.count; good++) {
        BodyId id = list.ids[good];
        if (id < BOUND_COUNT || id >= world->bodies.count) break;
        if (body_at(world, id)->removed || body_at(world, id)->marked) break;
        body_at(world, id)->marked = true;
    }
    for (uint32_t i = 0; i < good; i++) body_at(world, list.ids[i])->marked = false;
    if (good < list.count) return false;
    for (uint32_t i = BOUND_COUNT, next = 0; next < list.count; i++) {
        BodyId *place = &world->order.items[i];
        if (*place != NO_BODY && !body_at(world, *place)->removed) *place = list.ids[next++];
    }
    close_order_holes(world);
    world->is_listed = false;
    return true;
}

bool body_is_older(const World *world, BodyId id, BodyId other) {
    return body_at(world, id)->order < body_at(world, other)->order;
}

/* Coming and going */

/* Enters the body in the lists and counts that its type calls for. */
static void join(World *world, BodyId id) {
    if (body_def(world, id)->type != BODY_DYNAMIC) return;
    world->dynamic_count++;
    body_enlist(world, &world->awake, id);
}

static void leave(World *world, BodyId id) {
    Body *body = body_at(world, id);
    bool dynamic = body->def.type == BODY_DYNAMIC;
    world->dynamic_count -= dynamic;
    /* The solver does not keep track of which static and kinematic bodies its events name. */
    body->reported |= !dynamic;
    if (body->list_index != NO_INDEX)
        body_delist(world, dynamic ? &world->awake : &world->moved, id);
    if (body->character != NO_INDEX) characters_release(&world->characters, body->character);
    body->character = NO_INDEX;
    body->force[0] = body->force[1] = body->torque = 0;
}

/* Arrays grow by a little at a time, which would copy the largest ones many times over while a
 * level is being built. So then they get more room, if there is memory for it, until the next tick
 * trims them. */
static void reserve_for_building(World *world) {
    uint32_t count = world->bodies.count;
    if (count < world->bodies.capacity ||
        count < 1024 + world->settled_count + world->settled_count / 4)
        return;
    bool was_starved = world->pool.starved;
    (void)(array_reserve(&world->pool, &world->bodies, count + count / 2) &&
           array_reserve(&world->pool, &world->shapes, world->shapes.count + count / 2) &&
           array_reserve(&world->pool, &world->hash.items, world->shapes.count + count / 2));
    world->pool.starved = was_starved;
}

static bool reserve_body(World *world) {
    Pool *pool = &world->pool;
    if (world->order_holes > world->order.count / 2) close_order_holes(world);
    if (!array_reserve(pool, &world->order, world->order.count + 1)) return false;
    if (world->first_free != NO_BODY) return true;
    reserve_for_building(world);
    uint32_t count = world->bodies.count + 1;
    return array_reserve(pool, &world->bodies, count) &&
           array_reserve(pool, &world->listed, count) &&
           array_reserve(pool, &world->unfiled, count) &&
           array_reserve(pool, &world->awake, count) && array_reserve(pool, &world->moved, count) &&
           array_reserve(pool, &world->unsensed, count) &&
           array_reserve(pool, &world->retired, count);
}

BodyId world_next_id(const World *world) {
    return world->first_free == NO_BODY ? world->bodies.count : world->first_free;
}

static bool needs_extras(const BodyDef *def) {
    const BodyExtras *extras = def_extras(def);
    return extras->point_count || extras->rolling_friction != 0 || extras->density != 0 ||
           extras->surface_speed != 0 || extras->max_slope != 0 || extras->step_height != 0;
}

BodyId body_create(World *world, const BodyDef *def) {
    BodyDef own = *def; /* `def` may belong to a body, and so move as the array grows. */
    own.mass = def_given_mass(def);
    Extras *extras = NULL;
    OutlineDef outline = outline_of_body(&own);
    if (!reserve_body(world) ||
        (needs_extras(&own) && !(extras = extras_create(&world->pool, own.extras))))
        return NO_BODY;
    if (!outline_prepare(world, &outline, def_is_plain(&own))) {
        extras_free(&world->pool, extras);
        return NO_BODY;
    }
    own.extras = (BodyExtras *)extras;
    BodyId id = world->first_free;
    bool unsensed = false, unfiled = false; /* A reused id may still be in those two lists. */
    if (id == NO_BODY) {
        id = world->bodies.count++;
    } else {
        world->first_free = body_at(world, id)->list_index;
        unsensed = body_at(world, id)->unsensed;
        unfiled = body_at(world, id)->unfiled;
    }
    *body_at(world, id) = (Body){.def = own,
                                 .rotation = rotation_at(own.angle),
                                 .moved_tick = world->tick - 1,
                                 .first_shape = NO_SHAPE,
                                 .first_joint = NO_JOINT,
                                 .list_index = NO_INDEX,
                                 .carrier = NO_BODY,
                                 .unsensed = unsensed,
                                 .unfiled = unfiled,
                                 .order = world->order.count,
                                 .first_overlap = NO_INDEX,
                                 .character = NO_INDEX};
    world->order.items[world->order.count++] = id;
    world->characters.has_belts |= def_extras(&own)->surface_speed != 0;
    body_at(world, id)->has_surface =
        def_extras(&own)->rolling_friction != 0 || def_extras(&own)->surface_speed != 0;
    outline_install(world, id, NO_PART);
    body_update_mass(world, id);
    if (id < BOUND_COUNT) return id;
    if (world->is_listed) world->listed.items[world->listed.count++] = id;
    join(world, id);
    body_announce(world, id);
    return id;
}

void body_remove(World *world, BodyId id) {
    Body *body = body_at(world, id);
    wake_touching(world, id);
    joints_remove_all(world, id);
    sensors_forget_body(world, id);
    body_place(world, id); /* The events that end its contacts need to know where it was. */
    outline_remove(world, id, NO_PART);
    parts_remove_all(world, id);
    leave(world, id);
    world->is_listed = false;
    extras_free(&world->pool, body_extras(body));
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
    /* Ending contacts reads them all, so it waits for a step unless enough bodies have gone. */
    if (retired->count % (64 + world->dynamic_count / 4) == 0) contacts_end_removed(world);
}

BodyId world_reclaim(World *world) {
    IndexList *retired = &world->retired;
    if (world->retired_head == retired->count || world->dynamics.has_ended_shapes) return NO_BODY;
    BodyId id = retired->items[retired->count - 1];
    if (!body_at(world, id)->reported || !events_may_name(world, body_at(world, id)->moved_tick)) {
        retired->count--;
    } else {
        id = retired->items[world->retired_head];
        if (events_may_name(world, body_at(world, id)->moved_tick)) return NO_BODY;
        world->retired_head++;
    }
    world->order.items[body_at(world, id)->order] = NO_BODY;
    world->order_holes++;
    body_at(world, id)->list_index = world->first_free;
    world->first_free = id;
    return id;
}

/* Changing */

/* What differs between a body and the def that it is to have. */
typedef struct Change {
    bool outline; /* Its own shapes have to be made again. */
    bool place, type, surface, mass, motion;
} Change;

static Change compare(const World *world, const Body *body, const BodyDef *def) {
    const BodyDef *old = &body->def;
    const BodyExtras *was = def_extras(old), *extras = def_extras(def);
    OutlineDef old_outline = outline_of_body(old), outline = outline_of_body(def);
    bool lacks_geometry = !body_first_shape(world, body)->geometry && !def_is_plain(def);
    return (Change){.outline = !outlines_are_equal(&old_outline, &outline) ||
                               old->sensor != def->sensor || lacks_geometry,
                    .place = vec2_differ(old->position, def->position) || old->angle != def->angle,
                    .type = old->type != def->type,
                    .surface = old->layer != def->layer || old->ignore != def->ignore ||
                               old->one_way != def->one_way || old->friction != def->friction ||
                               old->restitution != def->restitution ||
                               was->rolling_friction != extras->rolling_friction ||
                               was->surface_speed != extras->surface_speed,
                    .mass = old->mass != def->mass || was->given_mass != extras->given_mass ||
                            was->density != extras->density,
                    .motion = vec2_differ(old->velocity, def->velocity) || old->spin != def->spin ||
                              old->drag != def->drag || old->gravity_scale != def->gravity_scale ||
                              old->rotates != def->rotates};
}

/* Allocates what a change needs. `*extras` is left as the block that the body is to have, which may
 * be its present one. False if there is no memory. */
static bool prepare_change(World *world, const Body *body, const BodyDef *def, Change change,
                           Extras **extras) {
    Extras *old = *extras = body_extras(body);
    bool has_points = def_extras(def)->point_count || def_extras(&body->def)->point_count;
    if (old ? change.outline && has_points : needs_extras(def)) {
        *extras = extras_create(&world->pool, def_extras(def));
        if (!*extras) return false;
    }
    OutlineDef outline = outline_of_body(def);
    bool is_plain = def_is_plain(def) && !(old && old->part_count);
    if (!change.outline || outline_prepare(world, &outline, is_plain)) return true;
    if (*extras != old) extras_free(&world->pool, *extras);
    return false;
}

static void store_def(World *world, Body *body, const BodyDef *def, Extras *extras) {
    Extras *old = body_extras(body);
    BodyExtras settings = *def_extras(def);
    double given_mass = def_given_mass(def);
    body->def = *def;
    body->def.extras = (BodyExtras *)extras;
    body->has_surface = settings.rolling_friction != 0 || settings.surface_speed != 0;
    if (!extras) {
        body->def.mass = given_mass;
        return;
    }
    settings.points = extras->points;
    settings.point_count = extras->settings.point_count;
    extras->settings = settings;
    world->characters.has_belts |= settings.surface_speed != 0;
    if (!old || old == extras) return;
    extras->first_part = old->first_part;
    extras->part_count = old->part_count;
    extras_free(&world->pool, old);
}

/* Parts follow their body's `one_way`, and keep their places when a new size moves its pivot. */
static void update_parts(World *world, const Body *body, Vec2 old_pivot) {
    Vec2 shift = vec2_sub(old_pivot, outline_pivot(body->def.shape, body->def.size));
    for (Shape *shape = body_first_shape(world, body); shape; shape = shape_next(world, shape)) {
        shape->one_way = body->def.one_way;
        if (shape->part != NO_PART && !vec2_is_zero(shift)) geometry_shift(shape->geometry, shift);
    }
}

static void note_jump(const World *world, Body *body) {
    body_forget_motion(body);
    body->is_placed = false;
    body->moved_tick = world->tick - 1;
    body->carrier = NO_BODY;
}

void body_set(World *world, BodyId id, const BodyDef *def) {
    Body *body = body_at(world, id);
    Change change = compare(world, body, def);
    Extras *extras;
    if (!prepare_change(world, body, def, change, &extras)) return;
    bool affects_others = change.outline || change.place || change.type || change.surface;
    if (affects_others) {
        wake_touching(world, id);
    } else if (def->type == BODY_DYNAMIC && (change.mass || change.motion)) {
        body_wake(world, id);
    }
    if (change.outline) body_place(world, id);
    if (change.type) leave(world, id);
    Vec2 old_pivot = outline_pivot(body->def.shape, body->def.size);
    store_def(world, body, def, extras);
    if (body->def.type == BODY_DYNAMIC && !body->def.rotates) body->turn = 0;
    if (change.type) {
        join(world, id);
        joints_note_type(world);
    }
    if (change.place) {
        body_set_angle(body, body->def.angle);
        note_jump(world, body);
    }
    if (change.outline) outline_install(world, id, NO_PART);
    if (change.surface) outline_refresh(world, id, NO_PART);
    if (change.outline || change.surface) update_parts(world, body, old_pivot);
    if (change.outline || change.mass) body_update_mass(world, id);
    if (affects_others) body_announce(world, id);
}

void body_set_position(World *world, BodyId id, Vec2 position) {
    Body *body = body_at(world, id);
    if (!vec2_differ(body->def.position, position)) return;
    wake_touching(world, id);
    body->def.position = position;
    note_jump(world, body);
    body_announce(world, id);
}

void body_set_velocity(World *world, BodyId id, Vec2 velocity, double spin) {
    BodyDef *def = &body_at(world, id)->def;
    if (def->type == BODY_DYNAMIC && (vec2_differ(def->velocity, velocity) || def->spin != spin))
        body_wake(world, id);
    def->velocity = velocity;
    def->spin = spin;
}

/* The sums stay far inside the range of a float, however many calls there are. */
static float add_within_limit(float sum, double more) {
    return (float)clamp(sum + more, -NUMBER_LIMIT * NUMBER_LIMIT, NUMBER_LIMIT * NUMBER_LIMIT);
}

void body_add_force(World *world, BodyId id, Vec2 force, double torque) {
    Body *body = body_at(world, id);
    if (!body_rotates(body)) torque = 0;
    if (vec2_is_zero(force) && torque == 0) return;
    body_wake(world, id);
    body->force[0] = add_within_limit(body->force[0], force.x);
    body->force[1] = add_within_limit(body->force[1], force.y);
    body->torque = add_within_limit(body->torque, torque);
}

Vec2 body_centre_of_mass(const World *world, BodyId id) {
    return body_centre(body_at(world, id));
}

double body_reach(const World *world, BodyId id) {
    return body_at(world, id)->reach;
}

Vec2 pose_transfer(Pose from, Pose to, Vec2 point) {
    if (from.angle == to.angle) return vec2_add(point, vec2_sub(to.pivot, from.pivot));
    return vec2_add(to.pivot,
                    vec2_turned(vec2_sub(point, from.pivot), rotation_at(to.angle - from.angle)));
}

double body_mass_of_dense_parts(const World *world, BodyId id) {
    return body_dense_part_mass(world, id);
}

double body_spin_from(const World *world, BodyId id, Vec2 impulse, Vec2 point) {
    const Body *body = body_at(world, id);
    if (!body_rotates(body)) return 0;
    return vec2_cross(vec2_sub(point, body_centre(body)), impulse) /
           (body->def.mass * body->unit_inertia);
}

bool body_is_asleep(const World *world, BodyId id) {
    return body_sleeps(body_at(world, id));
}
