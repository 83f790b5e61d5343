/* The physics: worlds of boxes, circles and polygons. A script moves kinematic bodies (characters
 * and platforms), and a solver moves dynamic ones. This is the only header that other layers
 * include.
 *
 * Units are pixels, seconds and radians. y points down, so positive angles turn clockwise. All of a
 * world's memory comes from its arena. The same calls give the same bits on any processor.
 *
 * Arguments are not checked here. The caller makes sure that numbers are within NUMBER_LIMIT and
 * the limits below, and that ids belong to bodies that have not been removed.
 *
 * When memory runs out, a call does what it can and leaves the world valid, though an event or a
 * step may be missing. `world_take_starved` reports that this has happened. */
#pragma once

#include "core/arena.h"
#include "core/color.h"
#include "core/vec2.h"

#define NO_BODY UINT32_MAX
#define LAYER_COUNT 64
#define SMALLEST_SIZE 1e-4
#define SMALLEST_MASS 1e-9
#define LONGEST_STEP 10.0
#define POINT_LIMIT 16

typedef struct World World;
typedef uint32_t BodyId;

/* The ids of the four walls that make up the bounds. Every world has them, even if it is not
 * bounded. */
enum { BOUND_LEFT, BOUND_RIGHT, BOUND_TOP, BOUND_BOTTOM, BOUND_COUNT };
enum { LAYER_DEFAULT, LAYER_BOUNDS };

typedef enum BodyType { BODY_STATIC, BODY_KINEMATIC, BODY_DYNAMIC } BodyType;
typedef enum ShapeKind { SHAPE_BOX, SHAPE_CIRCLE, SHAPE_POLYGON } ShapeKind;

/* Settings that few bodies use, kept apart so that the others stay small. All zero gives the
 * defaults. */
typedef struct BodyExtras {
    double angle; /* About a box's or circle's centre, or a polygon's position. */
    double spin, rolling_friction;
    double max_slope;   /* From 0 to a quarter turn. */
    const Vec2 *points; /* Of a polygon, from its position. They have no fault. */
    int point_count;
} BodyExtras;

/* All that a game can set on a body. */
typedef struct BodyDef {
    Vec2 position;            /* An unturned box's top-left corner, or a circle's centre. */
    Vec2 size;                /* A box's width and height. A circle's radius is x. */
    const BodyExtras *extras; /* NULL for the defaults. A world makes its own copy. */
    uint64_t ignore;          /* A bit for each layer. */
    uint8_t type;             /* BodyType */
    uint8_t shape;            /* ShapeKind */
    uint8_t layer;
    bool sensor : 1, one_way : 1, hidden : 1, rotates : 1;
    Color color;
    Vec2 velocity;
    double mass, restitution, friction, drag, gravity_scale;
} BodyDef;

/* All that a game can set on a world. */
typedef struct WorldDef {
    Vec2 gravity;
    Vec2 bounds_position, bounds_size;
    bool bounded, sleep;
} WorldDef;

/* A list that the world owns. It stays valid until the next call that takes a non-const world. */
typedef struct BodyList {
    const BodyId *ids;
    uint32_t count;
} BodyList;

typedef struct Hit {
    BodyId body;
    Vec2 point, normal;
    double fraction;
} Hit;

/* Worlds */

/* NULL if there is no memory. */
World *world_create(Arena *arena, const WorldDef *def);
void world_destroy(World *world);
const WorldDef *world_def(const World *world);

/* Changes the settings, and wakes the bodies that the change affects. */
void world_set(World *world, const WorldDef *def);

/* Tells the world the number of the present tick, so that it can drop old events and motion. Call
 * it before any other call in that tick. */
void world_set_tick(World *world, uint32_t tick);

/* Advances the dynamic bodies by `dt`, from 0 to LONGEST_STEP. */
void world_step(World *world, double dt);

/* The bodies in creation order, without the bounds. */
BodyList world_bodies(World *world);

/* Makes `list`, which the caller owns, the new creation order. Returns false and changes nothing
 * unless it is a permutation of `world_bodies`. */
bool world_reorder(World *world, BodyList list);

/* Whether memory has run out since this was last called. */
bool world_take_starved(World *world);
size_t world_bytes(const World *world);

/* The solver's instruction sets. A new world takes the last one that the processor has. */
typedef enum VectorPath { PATH_PORTABLE, PATH_SSE2, PATH_AVX2, PATH_COUNT } VectorPath;

/* Returns false and changes nothing if the processor lacks that instruction set. */
bool world_use_path(World *world, VectorPath path);

/* Bodies */

/* The defaults, with no size. */
BodyDef body_defaults(ShapeKind shape);

/* The def's extras, or the default ones if it has none. */
const BodyExtras *def_extras(const BodyDef *def);

typedef enum PolygonFault {
    POLYGON_SOUND,
    POLYGON_FLAT, /* It is thinner than SMALLEST_SIZE. */
    POLYGON_CROSSED,
    POLYGON_CONCAVE
} PolygonFault;

/* Checks a polygon of 3 to POINT_LIMIT points, in either winding. A point may repeat the one before
 * it, or lie on a straight edge. */
PolygonFault polygon_fault(const Vec2 *points, int count);

/* The id that the next body will have. */
BodyId world_next_id(const World *world);

/* NO_BODY if there is no memory. */
BodyId body_create(World *world, const BodyDef *def);

/* Ends the body's contacts and wakes what rested on it. Its id is not reused until `world_reclaim`
 * returns it, because unread events may still name it. */
void body_remove(World *world, BodyId id);

/* Finds a removed body that no event names any more, frees its id for reuse, and returns the id.
 * Returns NO_BODY if there is none. */
BodyId world_reclaim(World *world);

/* The pointer is valid until the next body is created, and its extras until this body is next set
 * or removed. */
const BodyDef *body_def(const World *world, BodyId id);

/* Changes a body, and wakes only what the change affects. A new position or angle is a teleport.
 * The bounds cannot be set this way. */
void body_set(World *world, BodyId id, const BodyDef *def);
bool body_is_asleep(const World *world, BodyId id);
bool body_is_older(const World *world, BodyId id, BodyId other);

/* Interpolate for drawing: `alpha` 0 gives the body at the start of this tick, and 1 gives it now.
 */
Vec2 body_draw_position(const World *world, BodyId id, double alpha);
double body_draw_angle(const World *world, BodyId id, double alpha);

/* Writes the corners of a box or polygon, clockwise and in the world's coordinates, at an `alpha`
 * as above. Returns how many there are, which for a circle is none. */
int body_outline(const World *world, BodyId id, double alpha, Vec2 corners[POINT_LIMIT]);

/* Characters */

typedef struct MoveResult {
    BodyId blocked_x, blocked_y;
    Vec2 normal; /* Of the last block, or zero. */
} MoveResult;

/* Moves a kinematic body along `delta`, sliding along whatever blocks it. */
MoveResult body_move(World *world, BodyId id, Vec2 delta);

/* The first thing on the straight line `delta` that would block a move. False if none. */
bool body_cast(World *world, BodyId id, Vec2 delta, Hit *hit);

/* The oldest solid that the body would overlap if it were `offset` away, or NO_BODY. */
BodyId body_overlaps(World *world, BodyId id, Vec2 offset);

/* Moves and turns a kinematic body as a platform, which carries its riders and shoves what is in
 * its way. Returns the bodies that it crushed, in creation order. */
BodyList body_push(World *world, BodyId id, Vec2 delta, double turn);

/* The spin that an impulse at a point would add to a dynamic body. */
double body_spin_from(const World *world, BodyId id, Vec2 impulse, Vec2 point);

/* Lets the body start falling through the one-way platforms under it. Returns false if it stands on
 * anything else. */
bool body_drop_through(World *world, BodyId id);

/* Queries */

typedef struct Filter {
    uint64_t layers; /* A bit for each layer to find. */
    bool sensors;
} Filter;

/* Each gives the overlapping bodies in creation order, without the bounds. */
BodyList world_query_rect(World *world, Vec2 position, Vec2 size, Filter filter);
BodyList world_query_circle(World *world, Vec2 centre, double radius, Filter filter);

/* The first hit, skipping shapes that the ray starts in. False if none. */
bool world_raycast(World *world, Vec2 from, Vec2 to, Filter filter, Hit *hit);

/* Inspection, for tools. These do not change the world or allocate, and `visit` must not either. */

/* Whether a kinematic body was moved, pushed or carried in that tick, which is the latest. */
bool body_was_moved(const World *world, BodyId id, uint32_t tick);

/* In creation order, without the bounds. */
void world_visit_bodies(const World *world, void (*visit)(void *context, BodyId id), void *context);

/* Visits each point where two solids press on each other, asleep or not. The normal points towards
 * the older body. */
void world_visit_contacts(const World *world, void (*visit)(void *context, Vec2 point, Vec2 normal),
                          void *context);

/* Visits the broad phase's cells that meet a rectangle and hold some body's top-left corner. Cells
 * come in several sizes, which overlap. Awake bodies are in the cells that the last step sorted
 * them into. */
void world_visit_cells(const World *world, Vec2 position, Vec2 size,
                       void (*visit)(void *context, Vec2 position, Vec2 size), void *context);

/* Events */

/* The most events in one tick. When there are more, the older half is dropped. */
#define EVENT_LIMIT (1U << 20)

typedef struct ContactEvent {
    Vec2 point;
    BodyId a, b;  /* `a` is the older. Either may have been removed. */
    float nx, ny; /* From b to a. */
    float speed;  /* How fast they were approaching, before any bounce. */
    bool begins;
} ContactEvent;

/* The number of unread events of this tick and the last. */
uint32_t world_count_events(World *world);

/* Oldest first. `index` is below the count. */
ContactEvent world_event(const World *world, uint32_t index);

/* Marks every event as read. */
void world_clear_events(World *world);
