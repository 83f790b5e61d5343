/* A step's contacts cover the paths that it planned. A body that a collision sent elsewhere has the
 * rest of its path swept here, and stops at what it would have passed through. It keeps its
 * velocity, so the next step makes the bounce. */
#include "physics/mover.h"
#include "physics/step.h"

typedef struct Lookout {
    GridSearch search;
    Probe probe;
    World *world;
    BodyId id;
    Shape start;
    double fraction;
} Lookout;

static void watch_body(Lookout *lookout, BodyId id) {
    const Body *body = body_at(lookout->world, lookout->id);
    const Body *other = body_at(lookout->world, id);
    if (other == body || other->def.one_way || !bodies_interact(body, other)) return;
    Shape other_start = shape_moved(body_shape(other), vec2_scale(other->motion, -1));
    /* Only a deep hit counts: the solver mends a shallow one, and made the grazes itself. */
    double depth = lesser(body_girth(body), body_girth(other)) / 4;
    Impact impact;
    if (shapes_sweep(lookout->start, other_start, vec2_sub(body->motion, other->motion), depth,
                     &impact)) {
        lookout->fraction = lesser(lookout->fraction, impact.fraction);
    }
}

static void watch_awake(GridSearch *search, GridPair *pairs, uint32_t count) {
    Lookout *lookout = (Lookout *)search;
    for (uint32_t i = 0; i < count; i++)
        watch_body(lookout, lookout->world->awake.items[pairs[i].b]);
    search->budget -= (int)count;
}

static void watch_asleep(Probe *probe, BodyId id) {
    watch_body((Lookout *)((char *)probe - offsetof(Lookout, probe)), id);
}

/* The fraction of its path that a body can go before it runs into a dynamic one. */
static double clear_fraction(World *world, BodyId id, Shape start) {
    Vec2 path = body_at(world, id)->motion;
    Aabb box = shape_bounds(start);
    Probe probe = {box, path, 1, KIND_ASLEEP, watch_asleep, 0};
    Lookout lookout = {{watch_awake, 0}, probe, world, id, start, 1};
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

static void guard(World *world, Stray stray) {
    Body *body = body_at(world, stray.id);
    Mover mover = mover_of(world, stray.id);
    Shape start = shape_moved(mover.shape, vec2_scale(body->motion, -1));
    double fraction = stray.far ? clear_fraction(world, stray.id, start) : 1;
    Vec2 left = vec2_scale(body->motion, fraction);

    /* Smaller, so that what it rests on does not count. */
    mover.shape = shape_shrunk(start, body_slop(body) / 2);
    mover.passes_moved = true;
    Vec2 from = mover.shape.core.min;
    MoveResult result = {NO_BODY, NO_BODY, {0, 0}};
    for (int i = 0; i < SLIDE_LIMIT && !vec2_is_zero(left); i++)
        mover_advance(&mover, &left, &result);
    if (fraction == 1 && vec2_is_zero(result.normal)) return;

    Vec2 path = vec2_sub(mover.shape.core.min, from), lost = vec2_sub(body->motion, path);
    body_advance(world, body, vec2_sub(body->def.position, lost));
    body->motion = path;
    repay_height(world, body, lost);
}

void guard_strays(World *world) {
    const Step *step = world->step;
    for (uint32_t i = 0; i < step->strays.count; i++) guard(world, step->strays.items[i]);
}
