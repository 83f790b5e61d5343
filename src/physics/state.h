/* What a world holds, for the files of this folder only.
 *
 * A body has a position and a mass. What collides is its shapes, each of which is convex: a box is
 * one shape, a concave polygon several, and a chain has one for each segment. The body's own
 * outline and each of its parts make one or more shapes. The spatial hash holds shapes. */
#pragma once

#include "physics/character/state.h"
#include "physics/collision/hash.h"
#include "physics/collision/hull.h"
#include "physics/dynamics/state.h"

#define NO_SHAPE UINT32_MAX

/* How the hash files shapes, so that a search reads only those that it can use. */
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

/* An edge for the vectorised narrow phase: its start, and its outward normal. */
typedef struct FloatEdge {
    float x, y, nx, ny;
} FloatEdge;

/* The core of a shape, in a block of its own. An off-centre circle has one corner, whose normal is
 * zero. A capsule or a chain's segment has two, and so two edges that face opposite ways. */
typedef struct Geometry {
    Hull local;    /* From the body's pivot, unturned. */
    Hull turned;   /* What the shape's `convex` points to. */
    uint32_t cuts; /* Bit i is set if edge i lies against another shape of the same outline. */
    uint32_t bytes;
    MassData mass; /* Its centroid is relative to the body's pivot, unturned. */
    double radius;
    Vec2 rotation;   /* The one that `turned` has. */
    Aabb box;        /* Around `turned`, relative to the body's pivot. */
    bool is_upright; /* While the body is unturned, `box` is the whole of the core. */
    /* As `local`, but from the body's centre of mass, and with the first edge again at the end.
     * The edges of the two hulls follow in the same block. */
    FloatEdge edges[];
} Geometry;

/* dynamics/kernels/predict.h depends on the order of the fields here and in Body. */
typedef struct Shape {
    Convex convex; /* In world coordinates. Stale unless the body `is_placed`. */
    /* NULL for a body's own circle if that is its only shape, and for its own box while the body is
     * unturned and not dynamic. */
    Geometry *geometry;
    BodyId body;
    PartId part; /* NO_PART for the body's own outline. */
    uint64_t ignore;
    ShapeId next; /* Of the same body, or NO_SHAPE. */
    uint8_t layer;
    bool sensor : 1, one_way : 1;
    bool is_piece : 1; /* Its outline has other shapes too. */
    bool removed : 1;  /* It keeps its `body` and `part` until its contacts have ended. */
    bool changed;      /* It is in `Dynamics.changed`. */
    float friction, restitution;
    float min_extent; /* Its least width. For a chain's segment, that is its length. */
    float reach;      /* From the body's centre of mass to its farthest point. */
    /* For a dynamic body: a box around all that the shape may touch, with room to move. Its
     * contacts are looked for again only when it leaves this box. */
    Aabb fat;
} Shape;

typedef struct Body {
    BodyDef def;
    /* For a kinematic body, its moves since the last step. For a dynamic one, the path of its
     * centre of mass in the last step. */
    Vec2 motion;
    double turn; /* The change of angle that goes with `motion`. */
    double
        unit_inertia; /* Its moment of inertia about the centre of mass, for each unit of mass. */
    Vec2 rotation;    /* The cosine and sine of its angle. */
    Vec2 centroid;    /* From the pivot to the centre of mass, unturned. */
    /* For drawing between ticks: its position and angle at the start of `moved_tick`, less the
     * present ones. */
    float back[2], back_turn;
    uint32_t moved_tick;
    float force[2], torque; /* For the next step. */
    BodyId carrier;         /* What has carried it since the last step, or NO_BODY. */
    float reach;            /* The largest `reach` of its shapes. */
    float min_extent;       /* The smallest `min_extent` of its solid shapes. */
    float rest;             /* Seconds for which it has been still. */
    float load; /* How hard its contacts and joints have lately been pressed. See islands.c. */
    ShapeId first_shape;
    JointId first_joint; /* Or NO_JOINT. */
    bool removed : 1;
    bool reported : 1;    /* An event has named it, or a contact may yet make one that does. */
    bool unsensed : 1;    /* It is in `World.unsensed`. */
    bool unfiled : 1;     /* It is in `World.unfiled`. */
    bool is_placed : 1;   /* The `convex` of each of its shapes is where the body is. */
    bool is_compound : 1; /* It has more than one shape. */
    bool supported : 1;   /* A contact bore its weight at the end of the last step. */
    bool rode : 1;        /* It was carried before the last step. */
    bool dropping : 1;    /* It is on its way through a one-way platform. */
    bool pusher : 1;      /* It has been pushed, so it is a platform, which a crowd cannot shove. */
    bool has_surface : 1; /* It has rolling friction, or is a conveyor. */
    bool has_sensor : 1;  /* One of its shapes is a sensor. */
    bool marked : 1;      /* For use within one call. */
    bool jammed : 1;      /* Likewise. */
    uint32_t list_index;  /* In `World.awake` or `World.moved`, as its type says, or NO_INDEX. */
    uint32_t order; /* Its place in `World.order`, where it stays until its id is reclaimed. */
    /* These two are set as it falls asleep, and mean nothing otherwise. */
    BodyId next_in_island;  /* The bodies of a sleeping island form a ring. */
    uint32_t first_contact; /* In `Dynamics.sleeping`, or NO_INDEX. */
    uint32_t first_overlap; /* In `Overlaps.all`, or NO_INDEX. */
    uint32_t character;     /* In `Characters.all` once it has been moved, or NO_INDEX. */
} Body;

/* The block that a body's `def.extras` points to. */
typedef struct Extras {
    BodyExtras settings;
    PartId first_part; /* Or NO_PART. */
    uint32_t part_count;
    Vec2 points[];
} Extras;

typedef struct Part {
    PartDef def; /* It owns its points. */
    BodyId body; /* NO_BODY once it is removed. */
    PartId next; /* Of the same body, or among the removed or free ones; or NO_PART. */
    uint32_t removed_tick;
} Part;

/* A sensor and another outline that is inside it. The pair has had a begin, and awaits its end. */
typedef struct Overlap {
    BodyId bodies[2];
    PartId parts[2];
    ShapeId shapes[2];             /* Those that last overlapped. They may have gone since. */
    uint32_t previous[2], next[2]; /* Among the overlaps of each body, or NO_INDEX. */
    uint32_t seen;                 /* The last sweep that found it still overlapping. */
} Overlap;

/* A sensor's edge that a moving shape has crossed, until these have been put in order. */
typedef struct Crossing {
    double fraction; /* Of the path. */
    uint32_t order;  /* That of the other body, which breaks ties. */
    ShapeId shapes[2];
    Vec2 point, normal;
    double speed;
    bool is_inside; /* The two overlap at the end of the path. */
} Crossing;

typedef struct Overlaps {
    ARRAY(Overlap) all;
    CellMap by_pair;     /* From the `outline_key`s of a pair to its index plus 1. */
    uint32_t first_free; /* Plus 1, or 0. Free ones are chained through `next[0]`. */
    uint32_t sweep;      /* Counts the sweeps. */
    ARRAY(Crossing) crossings;
} Overlaps;

typedef ARRAY(ContactEvent) EventList;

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
    ARRAY(Shape) shapes; /* The shape of each bound has the id of its body. */
    uint32_t dynamic_count, sensor_count;
    uint32_t tick;
    double last_dt;

    Hash hash;
    /* Steps and moves leave entries behind, until a search needs them. */
    bool hash_is_stale;                /* For the awake bodies. */
    bool is_scanning;                  /* A search is reading through the awake bodies. */
    uint32_t scanned_step, scan_count; /* How many searches have done so since which step. */
    /* No point of any body that has been dynamic is farther than this from the body's position. */
    double largest_reach;
    uint64_t unfiled_layers;
    IndexList found;      /* The last list handed out; a stack during a call. */
    IndexList jammed;     /* The bodies marked so, during a push. */
    ARRAY(uint64_t) keys; /* For sorting. */
    Dynamics dynamics;

    /* Lists of ids, chained through `next`. A removed shape or part waits in its list until nothing
     * names it any more. */
    ShapeId first_removed_shape, first_free_shape;
    PartId oldest_removed_part, newest_removed_part, first_free_part;
    uint32_t settled_count; /* The length of `bodies` at the start of this tick. */
    ARRAY(Part) parts;
    /* The Geometry of each piece of an outline, between being made and becoming a shape. */
    ARRAY(void *) built;
    uint32_t static_version;      /* Changes whenever a static shape comes, goes or moves. */
    uint64_t kinematic_layers;    /* A bit for each layer that a kinematic shape has ever had. */
    EventList old_events, events; /* Of the last tick, and of this one. */
    /* For two outlines of which one has several shapes: how many pairs of their shapes touch. */
    CellMap piece_touches;
    Overlaps overlaps;
    Characters characters;
    ARRAY(Hit) hits; /* The last list of hits handed out. */
};

static inline Body *body_at(const World *world, BodyId id) {
    return &world->bodies.items[id];
}

static inline Shape *shape_at(const World *world, ShapeId id) {
    return &world->shapes.items[id];
}

static inline Part *part_at(const World *world, PartId id) {
    return &world->parts.items[id];
}

/* NULL if it has none. */
static inline Extras *body_extras(const Body *body) {
    return (Extras *)body->def.extras;
}

/* For a loop over a body's shapes, whose own outline comes first. The second gives NULL at the end.
 */
static inline Shape *body_first_shape(const World *world, const Body *body) {
    return shape_at(world, body->first_shape);
}

static inline Shape *shape_next(const World *world, const Shape *shape) {
    return shape->next == NO_SHAPE ? NULL : shape_at(world, shape->next);
}

static inline ShapeId shape_id(const World *world, const Shape *shape) {
    return (ShapeId)(shape - world->shapes.items);
}

/* A number that stands for a body's own outline, or for one of its parts. */
static inline uint64_t outline_key(BodyId body, PartId part) {
    return (uint64_t)body << 32 | part;
}

/* Settles ties between shapes by their bodies' creation order, so that results do not depend on the
 * order in which a search finds them. */
static inline bool shape_is_older(const World *world, const Shape *a, const Shape *b) {
    if (a->body != b->body) return body_at(world, a->body)->order < body_at(world, b->body)->order;
    return a->part != b->part ? a->part + 1 < b->part + 1 : a < b;
}

/* Notes that a step has been taken, for the conveyor belts that carry characters. */
static inline void characters_note_step(World *world, double dt) {
    world->characters.stepped_time += dt;
    world->characters.stepped_tick = world->tick;
}

static inline Joint *joint_at(const World *world, JointId id) {
    return &world->dynamics.joints.items[id];
}

/* The joint of `body` after this one, or NO_JOINT. */
static inline JointId joint_next_of(const Joint *joint, BodyId body) {
    return joint->next[joint->bodies[1] == body];
}

static inline bool body_rotates(const Body *body) {
    return body->def.rotates && body->def.type == BODY_DYNAMIC;
}

static inline bool body_sleeps(const Body *body) {
    return body->def.type == BODY_DYNAMIC && body->list_index == NO_INDEX;
}

/* The point that the body's angle turns it about. */
static inline Vec2 body_pivot(const Body *body) {
    bool is_centred = body->def.shape == SHAPE_BOX || body->def.shape == SHAPE_CAPSULE;
    return is_centred ? vec2_add(body->def.position, vec2_scale(body->def.size, 0.5))
                      : body->def.position;
}

/* Its centre of mass. */
static inline Vec2 body_centre(const Body *body) {
    return vec2_add(body_pivot(body), vec2_turned(body->centroid, body->rotation));
}

static inline Vec2 body_gravity(const World *world, const Body *body) {
    return vec2_scale(world->def.gravity, body->def.gravity_scale);
}

/* How deep the solver may leave a shape of that least width in a surface that it rests on. */
static inline double slop_for(double min_extent) {
    return lesser(0.05, min_extent / 64);
}

/* How far turning by `turn` can take a point that is `reach` from the centre. */
static inline double swing_for(double turn, double reach) {
    return lesser(fabs(turn), 1.5) * reach;
}

/* False if either ignores the other's layer. */
static inline bool shapes_interact(const Shape *a, const Shape *b) {
    return !((a->ignore >> b->layer | b->ignore >> a->layer) & 1);
}

static inline void body_forget_motion(Body *body) {
    body->motion = (Vec2){0, 0};
    body->turn = 0;
}

/* Adds to, or takes from, `World.awake` or `World.moved`. */
static inline void body_enlist(World *world, IndexList *list, BodyId id) {
    body_at(world, id)->list_index = list->count;
    list->items[list->count++] = id;
}

static inline void body_delist(World *world, IndexList *list, BodyId id) {
    Body *body = body_at(world, id);
    BodyId last = list->items[--list->count];
    list->items[body->list_index] = last;
    body_at(world, last)->list_index = body->list_index;
    body->list_index = NO_INDEX;
    world->dynamics.awake_joints_are_listed &= list != &world->awake;
    body_forget_motion(body);
}

/* Sets the position, remembering for drawing where the body began this tick. The caller places
 * its shapes, or clears `is_placed`. */
static inline void body_advance(const World *world, Body *body, Vec2 position) {
    if (body->moved_tick != world->tick) body->back[0] = body->back[1] = body->back_turn = 0;
    position = vec2_within_limit(position);
    body->moved_tick = world->tick;
    body->back[0] += (float)(body->def.position.x - position.x);
    body->back[1] += (float)(body->def.position.y - position.y);
    body->def.position = position;
}
