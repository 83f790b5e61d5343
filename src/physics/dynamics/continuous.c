/* A step's contacts cover the paths that it planned. A body that a collision sent elsewhere has the
 * rest of its path swept here, and stops at what it would have passed through. It keeps its
 * velocity, so the next step makes the bounce.
 *
 * A box or polygon that rotates is swept as the circle inside it, and then has its corners taken
 * out of the walls. Where there is no room for that, it goes only part of its way. */
#include "physics/character/mover.h"
#include "physics/dynamics/pipeline.h"

/* How many walls a corner is taken out of. */
#define WALL_LIMIT 4
/* How often the way is halved to find how much of it is clear. */
#define HALVINGS 8

typedef struct ContinuousSearch {
    GridSearch search;
    Probe probe;
    World *world;
    BodyId id;
    Convex start;
    double fraction;
} ContinuousSearch;

static void watch_body(ContinuousSearch *lookout, BodyId id) {
    const Body *body = body_at(lookout->world, lookout->id);
    const Body *other = body_at(lookout->world, id);
    if (other == body || other->def.one_way || !bodies_interact(body, other)) return;
    Convex other_start = convex_moved(body_convex(other), vec2_scale(other->motion, -1));
    /* Only a deep hit counts: the solver mends a shallow one, and made the grazes itself. */
    double depth = lesser(body_min_extent(body), body_min_extent(other)) / 4;
    Impact impact;
    if (convex_cast(lookout->start, other_start, vec2_sub(body->motion, other->motion), depth,
                    &impact)) {
        lookout->fraction = lesser(lookout->fraction, impact.fraction);
    }
}

static void watch_awake(GridSearch *search, GridPair *pairs, uint32_t count) {
    ContinuousSearch *lookout = (ContinuousSearch *)search;
    for (uint32_t i = 0; i < count; i++)
        watch_body(lookout, lookout->world->awake.items[pairs[i].b]);
    search->budget -= (int)count;
}

static void watch_asleep(Probe *probe, BodyId id) {
    watch_body((ContinuousSearch *)((char *)probe - offsetof(ContinuousSearch, probe)), id);
}

/* The fraction of its path that a body can go before it runs into a dynamic one. */
static double clear_fraction(World *world, BodyId id, Convex start) {
    Vec2 path = body_at(world, id)->motion;
    Aabb box = convex_bounds(start);
    Probe probe = {box, path, 1, KIND_ASLEEP, watch_asleep, 0};
    ContinuousSearch lookout = {{watch_awake, 0}, probe, world, id, start, 1};
    grid_search(&world->step->grid, aabb_swept(box, path), 16 * GRID_BUDGET, &lookout.search);
    world_search(world, &lookout.probe);
    return lookout.fraction;
}

/* A body held back from falling as far as it would have must not keep the speed of that fall. */
static void repay_height(const World *world, Body *body, Vec2 lost) {
    double owed = 2 * vec2_dot(body_gravity(world, body), lost);
    double squared = vec2_dot(body->def.velocity, body->def.velocity);
    if (owed <= 0 || squared == 0) return;
    body->def.velocity = vec2_scale(body->def.velocity, sqrt(greater(1 - owed / squared, 0)));
}

/* The part of a body that is there at any angle. */
static Convex steady_shape(const Body *body) {
    if (!body_swings(body)) return body_convex(body);
    const Geometry *geometry = body_geometry(body);
    return convex_circle(vec2_add(body->def.position, geometry->centre), geometry->mass_data.core);
}

/* Returns how far the mover gets. `blocked` is set if that is not the whole way. */
static Vec2 slide(Mover *mover, Vec2 left, bool *blocked) {
    Vec2 from = mover->shape.core.min;
    MoveResult result = {NO_BODY, NO_BODY, {0, 0}};
    for (int i = 0; i < SLIDE_LIMIT && !vec2_is_zero(left); i++)
        mover_advance(mover, &left, &result);
    *blocked |= !vec2_is_zero(result.normal);
    return vec2_sub(mover->shape.core.min, from);
}

typedef struct Sounding {
    Probe probe;
    const Mover *mover;
    Convex shape;
    Separation deepest;
} Sounding;

static void sound(Probe *probe, BodyId id) {
    Sounding *sounding = (Sounding *)probe;
    const Body *other = body_at(sounding->mover->world, id);
    if (other->def.one_way || !mover_collides_with(sounding->mover, id)) return;
    Separation gap = convex_separation(sounding->shape, body_convex(other));
    if (gap.distance < sounding->deepest.distance) sounding->deepest = gap;
}

/* The deepest that `shape` is in any wall that blocks the mover, if that is more than `least`.
 * Otherwise there is no normal. */
static Separation deepest_wall(const Mover *mover, Convex shape, double least) {
    Probe probe = {convex_bounds(shape), {0, 0}, 1, KINDS_BLOCKING, sound, 0};
    Sounding sounding = {probe, mover, shape, {-least, {0, 0}}};
    world_search(mover->world, &sounding.probe);
    return sounding.deepest;
}

/* Moves `core` until `shape`, which is around it, is out of the walls, but no farther than `most`.
 * Returns how far that was. */
static Vec2 free_corners(Mover *core, Convex shape, double most, bool *moved) {
    Vec2 gone = {0, 0};
    for (int i = 0; i < WALL_LIMIT && most > 0; i++) {
        Separation wall = deepest_wall(core, convex_moved(shape, gone), 4 * core->sunk);
        if (vec2_is_zero(wall.normal)) break;
        double length = lesser(-wall.distance - 2 * core->sunk, most);
        gone = vec2_add(gone, slide(core, vec2_scale(wall.normal, length), moved));
        most -= length;
        *moved = true;
    }
    return gone;
}

/* Puts a body that has made all of `path` and `turn` where it was after `share` of them. */
static void take_back(const World *world, Body *body, Vec2 path, double turn, double share) {
    Geometry *geometry = body_geometry(body);
    Vec2 motion = vec2_scale(path, share), centre = geometry->centre;
    body_add_angle(body, turn * share - geometry->turn);
    Vec2 way = vec2_add(vec2_sub(motion, body->motion), vec2_sub(centre, geometry->centre));
    body_advance(world, body, vec2_add(body->def.position, way));
    body->motion = motion;
    geometry->turn = turn * share;
}

/* Leaves a body no deeper in the walls than it began, or than is slight. */
static void stop_short(const Mover *mover, Body *body) {
    double allowed = 8 * mover->sunk, depth = -deepest_wall(mover, body_convex(body), 0).distance;
    if (depth <= allowed) return;
    Vec2 path = body->motion;
    double turn = body_turn(body), clear = 0, share = 1;
    take_back(mover->world, body, path, turn, 0);
    allowed = -deepest_wall(mover, body_convex(body), allowed).distance;
    if (depth <= allowed) clear = 1;
    /* The circle inside it must not have met a wall either, or it could be beyond one. */
    Mover core = *mover;
    Hit hit;
    core.shape = convex_shrunk(steady_shape(body), mover->sunk / 2);
    if (clear == 0 && mover_cast(&core, path, &hit)) share = hit.fraction;
    for (int i = 0; i < HALVINGS && clear < 1; i++) {
        share /= 2;
        take_back(mover->world, body, path, turn, clear + share);
        if (vec2_is_zero(deepest_wall(mover, body_convex(body), allowed).normal)) clear += share;
    }
    take_back(mover->world, body, path, turn, clear);
}

static void guard(World *world, FastBody stray) {
    Body *body = body_at(world, stray.id);
    Mover mover = mover_of(world, stray.id);
    Convex start = convex_moved(steady_shape(body), vec2_scale(body->motion, -1));
    double fraction = stray.far ? clear_fraction(world, stray.id, start) : 1;

    /* Smaller, so that what it rests on does not count. */
    mover.shape = convex_shrunk(start, body_slop(body) / 2);
    mover.passes_moved = true;
    bool held = fraction < 1;
    Vec2 path = slide(&mover, vec2_scale(body->motion, fraction), &held);
    if (body_swings(body)) {
        Convex shape = convex_moved(body_convex(body), vec2_sub(path, body->motion));
        double most = 2 * (vec2_length(body->motion) +
                           swing_for(body_turn(body), body_geometry(body)->mass_data.reach));
        path = vec2_add(path, free_corners(&mover, shape, most, &held));
    }
    if (!held) return;

    Vec2 whole = body->motion;
    body_advance(world, body, vec2_sub(body->def.position, vec2_sub(whole, path)));
    body->motion = path;
    if (body_swings(body)) stop_short(&mover, body);
    repay_height(world, body, vec2_sub(whole, body->motion));
}

void solve_continuous(World *world) {
    const Step *step = world->step;
    for (uint32_t i = 0; i < step->strays.count; i++) guard(world, step->strays.items[i]);
}
