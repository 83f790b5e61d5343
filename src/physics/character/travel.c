#include "physics/character/travel.h"

#include "physics/dynamics/sleep.h"
#include "physics/search.h"
#include "physics/sensors.h"
#include "physics/shape.h"

/* Places a kinematic solid, but leaves its entries in the hash until some search needs them. */
static inline void place_unfiled(World *world, BodyId id, Body *body) {
    Shape *shape = body_first_shape(world, body);
    if (!body->unfiled) world->unfiled.items[world->unfiled.count++] = id;
    body->unfiled = true;
    if (!body->is_compound && shape_is_plain(shape, body)) {
        shape->convex = plain_convex(body, body->def.position);
        body->is_placed = true;
    } else {
        body->is_placed = false;
        body_place(world, id);
    }
    world->unfiled_layers |= body->is_compound ? UINT64_MAX : (uint64_t)1 << body->def.layer;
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
        body->turn += turn;
    }
    Vec2 delta = vec2_sub(body->def.position, from);
    bool is_kinematic = body->def.type == BODY_KINEMATIC;
    if (is_kinematic) {
        body->motion = vec2_add(body->motion, delta);
        if (body->list_index == NO_INDEX) body_enlist(world, &world->moved, id);
    } else {
        body_wake(world, id);
    }
    if (is_kinematic && !body->has_sensor) {
        place_unfiled(world, id, body);
    } else {
        body->is_placed = false;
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
