/* The structs behind World and BodyId. Only files under src/physics include this. */
#pragma once

#include "physics/collision/distance.h"
#include "physics/collision/hash.h"
#include "physics/dynamics/contact_table.h"
#include "physics/geometry.h"
#include "physics/physics.h"

/* How the hash files bodies, so that a search reads only those it can use. */
enum {
    KIND_STATIC = 1,
    KIND_KINEMATIC = 2,
    KIND_ASLEEP = 4,
    KIND_AWAKE = 8,
    KIND_SENSOR = 16,
    KIND_BOUNDS = 32,
    KINDS_BLOCKING = KIND_STATIC | KIND_KINEMATIC | KIND_BOUNDS,
    KINDS_DYNAMIC = KIND_ASLEEP | KIND_AWAKE,
};

typedef struct Body {
    BodyDef def;
    /* Kinematic: its moves since the last step. Dynamic: its path in the last step. */
    Vec2 motion;
    float back[2]; /* The way to where it was at the start of `moved_tick`. */
    uint32_t moved_tick;
    uint32_t order;      /* Its place in `World.order`, where it stays until its id is reclaimed. */
    uint32_t list_index; /* In `World.awake` or `World.moved`, as its type says, or NO_INDEX. */
    uint32_t slot; /* Of a moved kinematic body in the solver, during a step; otherwise zero. */
    uint32_t first_touch; /* Or NO_INDEX. */
    BodyId carrier;       /* What has carried it since the last step, or NO_BODY. */
    float rest;           /* Seconds for which it has been still. */
    bool removed : 1;
    bool reported : 1;  /* An event has named it. */
    bool unsensed : 1;  /* It is in `World.unsensed`. */
    bool unfiled : 1;   /* It is in `World.unfiled`. */
    bool supported : 1; /* A contact bore on it at the end of the last step. */
    bool rode : 1;      /* It was carried before the last step. */
    bool dropping : 1;  /* It is on its way through a one-way platform. */
    bool pusher : 1;    /* It has been pushed, so it is a platform, which a crowd cannot shove. */
    bool marked : 1;    /* For use within one call. */
    bool jammed : 1;    /* Likewise. */
} Body;

typedef ARRAY(ContactEvent) EventList;
typedef struct Step Step;

/* The first seven lists always have room for every body, so adding to them cannot fail. */
struct World {
    IndexList order;    /* Creation order, with NO_BODY where an id was reclaimed. */
    IndexList listed;   /* The same without those or the removed, when `is_listed`. */
    IndexList awake;    /* Dynamic bodies that are not asleep. */
    IndexList moved;    /* Kinematic bodies that have motion. */
    IndexList unsensed; /* Bodies whose overlaps with sensors are out of date. */
    IndexList unfiled;  /* Kinematic bodies whose places in the hash are out of date. */
    IndexList retired;  /* Removed bodies that events may name, oldest first. */
    uint32_t retired_head, order_holes;
    bool is_listed;
    BodyId first_free; /* Free ids are chained through `list_index`. */

    WorldDef def;
    Pool pool;
    ARRAY(Body) bodies;
    uint32_t dynamic_count, sensor_count, geometry_count;
    uint32_t tick;
    double last_dt;

    Hash hash;
    /* Steps and moves leave entries behind, until a search needs them. */
    bool hash_is_stale; /* For the awake bodies. */
    uint64_t unfiled_layers;
    Contacts touches;
    EventList old_events, events; /* Of the last tick, and of this. */
    IndexList found;              /* The last list handed out; a stack during a call. */
    IndexList jammed;             /* The bodies marked so, during a push. */
    ARRAY(uint64_t) keys;         /* For sorting. */
    Step *step;
};

static inline Body *body_at(const World *world, BodyId id) {
    return &world->bodies.items[id];
}

/* NULL if it has no extras. */
static inline Geometry *body_geometry(const Body *body) {
    return def_geometry(&body->def);
}

/* Neither a polygon nor a turned box. */
static inline bool body_is_upright(const Body *body) {
    return !body->def.extras || !body_geometry(body)->hull.count;
}

static inline bool body_rotates(const Body *body) {
    return body->def.rotates && body->def.type == BODY_DYNAMIC;
}

static inline double body_turn(const Body *body) {
    return body->def.extras ? body_geometry(body)->turn : 0;
}

/* Whether it is a box or polygon that may turn in this step. */
static inline bool body_swings(const Body *body) {
    return body->def.extras && body->def.shape != SHAPE_CIRCLE &&
           (body_rotates(body) || body_turn(body) != 0);
}

static inline void body_forget_motion(Body *body) {
    body->motion = (Vec2){0, 0};
    if (body->def.extras) body_geometry(body)->turn = 0;
}

/* How far turning by `turn` takes any part of a shape from the box around it. */
static inline double swing_for(double turn, double reach) {
    return lesser(fabs(turn), 1.5) * reach;
}

/* Good until the body is next turned, set or removed. */
static inline Convex body_convex(const Body *body) {
    Vec2 at = body->def.position;
    if (body->def.shape == SHAPE_CIRCLE) return convex_circle(at, body->def.size.x);
    if (body_is_upright(body)) return convex_box((Aabb){at, vec2_add(at, body->def.size)});
    const Geometry *geometry = body_geometry(body);
    return (Convex){
        {vec2_add(at, geometry->box.min), vec2_add(at, geometry->box.max)}, 0, &geometry->hull};
}

static inline Aabb body_bounds(const Body *body) {
    return convex_bounds(body_convex(body));
}

/* Its least width. */
static inline double body_min_extent(const Body *body) {
    Vec2 size = body->def.size;
    if (body->def.shape == SHAPE_POLYGON) return body_geometry(body)->mass_data.min_extent;
    return body->def.shape == SHAPE_CIRCLE ? 2 * size.x : lesser(size.x, size.y);
}

/* How deep the solver may leave a dynamic body in a surface that it rests on. */
static inline double slop_for(double min_extent) {
    return lesser(0.05, min_extent / 64);
}

static inline double body_slop(const Body *body) {
    return slop_for(body_min_extent(body));
}

static inline Vec2 body_gravity(const World *world, const Body *body) {
    return vec2_scale(world->def.gravity, body->def.gravity_scale);
}

/* False if either ignores the other's layer. */
static inline bool bodies_interact(const Body *a, const Body *b) {
    return !((a->def.ignore >> b->def.layer | b->def.ignore >> a->def.layer) & 1);
}

/* Sets the position, remembering for drawing where the body began this tick. */
static inline void body_advance(const World *world, Body *body, Vec2 position) {
    if (body->moved_tick != world->tick) {
        body->back[0] = body->back[1] = 0;
        if (body->def.extras) body_geometry(body)->back_turn = 0;
    }
    position = vec2_within_limit(position);
    body->moved_tick = world->tick;
    body->back[0] += (float)(body->def.position.x - position.x);
    body->back[1] += (float)(body->def.position.y - position.y);
    body->def.position = position;
}

/* Adds to the angle, after `body_advance`. The body has a figure. */
static inline void body_add_angle(Body *body, double turn) {
    Geometry *geometry = body_geometry(body);
    geometry->back_turn -= (float)turn;
    geometry_set_angle(geometry, geometry->extras.angle + turn);
}

/* False if there is no memory. */
bool body_give_geometry(World *world, BodyId id);

/* Brings the body's entry in the hash up to date. */
void body_rehash(World *world, BodyId id);

/* Adds to or takes from `World.awake` or `World.moved`. */
void body_enlist(World *world, IndexList *list, BodyId id);
void body_delist(World *world, IndexList *list, BodyId id);

/* Empties `World.unfiled`. */
void world_file_movers(World *world);

/* Packs `World.order`. */
void world_close_order_holes(World *world);

/* Takes a body to `position` as a move does: sensors on the way notice, and so will the solver. */
void body_travel(World *world, BodyId id, Vec2 position);

/* The same for a kinematic body that has a figure, and turns as well. */
void body_swing(World *world, BodyId id, Vec2 position, double turn);

/* As `hash_search`, but it also knows the bounds, and where awake bodies are now. */
void world_search(World *world, Probe *probe);

/* Appends to `World.found` the bodies of `kinds` whose bounding boxes meet `box` along `delta`. */
void world_gather(World *world, unsigned kinds, Aabb box, Vec2 delta);

/* Puts `World.found`, from `first` on, in creation order, without repeats. */
void world_sort_found(World *world, uint32_t first);
