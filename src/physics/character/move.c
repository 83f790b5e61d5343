/* A character's plain moves: sliding along walls, casting ahead, and dropping through one-way
 * platforms. */
#include "physics/character/mover.h"
#include "physics/events.h"
#include "physics/prefetch.h"

/* A box goes along x and then y in each of `parts` equal parts: a staircase. Rather than climb it,
 * this works out for each obstacle the stair on which the box reaches it. */
typedef struct Stairs {
    Probe probe;
    const Mover *mover;
    Vec2 part;
    double parts, tolerance;
    bool meets_other; /* Something on the way is no upright box. */
    /* The first block. Time counts two for each part: one along x, then one along y. */
    BodyId body;
    double time;
    Vec2 offset, normal;
} Stairs;

static void note_block(Stairs *stairs, BodyId id, double time, Vec2 offset, Vec2 normal) {
    if (time > stairs->time) return;
    if (time == stairs->time && body_is_older(stairs->mover->world, stairs->body, id)) return;
    stairs->body = id;
    stairs->time = time;
    stairs->offset = offset;
    stairs->normal = normal;
    stairs->probe.limit = lesser((time / 2 + 1) / stairs->parts, 1);
}

/* The part in which an axis goes past `face`, and how far through it. False if it never does. */
static bool find_crossing(const Stairs *stairs, double face, double part, double *whole,
                          double *fraction) {
    if (part == 0) return false;
    double ahead = part > 0 ? face : -face, length = fabs(part);
    if (ahead < -stairs->tolerance) return false;
    /* Ending a part flush is not yet a block: the next part's other axis may lead clear. */
    double reached = (ahead + stairs->tolerance) / length;
    if (reached >= stairs->parts) return false;
    *whole = reached < 1 ? 0 : floor(reached);
    *fraction = clamp(ahead / length - *whole, 0, 1);
    return true;
}

static bool is_within(double at, double low, double high, double tolerance) {
    return at > low + tolerance && at < high - tolerance;
}

static bool meets(Convex shape, const Body *other, Vec2 delta) {
    Difference gap;
    Impact impact;
    difference_of(&gap, shape, body_convex(other));
    return difference_separation(&gap, (Vec2){0, 0}).distance < 0 ||
           difference_cast(&gap, delta, 0, &impact);
}

static void try_stairs(Probe *probe, BodyId id) {
    Stairs *stairs = (Stairs *)probe;
    if (!mover_collides_with(stairs->mover, id)) return;
    const Body *other = body_at(stairs->mover->world, id);
    Vec2 part = stairs->part;
    double tolerance = stairs->tolerance, whole, fraction;
    Impact impact;
    if (other->def.shape != SHAPE_BOX || !body_is_upright(other)) {
        stairs->meets_other |= meets(convex_box(probe->box), other, probe->delta);
        return;
    }
    Aabb gap = rounded_difference(stairs->mover->shape, body_convex(other)).core;
    if (is_within(0, gap.min.x, gap.max.x, tolerance) &&
        is_within(0, gap.min.y, gap.max.y, tolerance)) {
        if (!mover_hits(stairs->mover, other, probe->delta, &impact)) return;
        bool in_y = impact.normal.y != 0;
        note_block(stairs, id, in_y, (Vec2){in_y ? part.x : 0, 0}, impact.normal);
        return;
    }
    double face = part.x > 0 ? gap.min.x : gap.max.x;
    if (!other->def.one_way && find_crossing(stairs, face, part.x, &whole, &fraction) &&
        is_within(whole * part.y, gap.min.y, gap.max.y, tolerance)) {
        note_block(stairs, id, 2 * whole + fraction, (Vec2){face, whole * part.y},
                   (Vec2){part.x > 0 ? -1 : 1, 0});
    }
    face = part.y > 0 ? gap.min.y : gap.max.y;
    if ((!other->def.one_way || part.y > 0) &&
        find_crossing(stairs, face, part.y, &whole, &fraction) &&
        is_within((whole + 1) * part.x, gap.min.x, gap.max.x, tolerance)) {
        note_block(stairs, id, 2 * whole + 1 + fraction, (Vec2){(whole + 1) * part.x, face},
                   (Vec2){0, part.y > 0 ? -1 : 1});
    }
}

/* As `mover_advance`, for a box among boxes. False, with nothing changed, if it is not one. */
static bool advance_by_axes(Mover *mover, Vec2 *delta, MoveResult *result) {
    const Body *body = body_at(mover->world, mover->id);
    if (body->def.shape != SHAPE_BOX || mover->shape.hull || vec2_is_axis_aligned(*delta))
        return false;
    double min_extent = body_min_extent(body), length = vec2_length(*delta);
    double parts = length <= min_extent ? 1 : ceil(length / min_extent);
    Vec2 part = {delta->x / parts, delta->y / parts};
    Aabb box = aabb_swept(mover->shape.core, (Vec2){part.x, 0});
    Stairs stairs = {.probe = {box, *delta, 1, KINDS_BLOCKING, try_stairs, body->def.ignore},
                     .mover = mover,
                     .part = part,
                     .parts = parts,
                     .tolerance = tolerance_at(mover->shape.core.min),
                     .body = NO_BODY,
                     .time = INFINITY};
    world_search(mover->world, &stairs.probe);
    if (stairs.meets_other) return false;
    if (stairs.body == NO_BODY) {
        mover->shape = convex_moved(mover->shape, *delta);
        *delta = (Vec2){0, 0};
        return true;
    }
    mover->shape = convex_moved(mover->shape, stairs.offset);
    mover_snap(mover, body_at(mover->world, stairs.body), stairs.normal);
    *delta = stairs.normal.x != 0 ? (Vec2){0, delta->y - stairs.offset.y}
                                  : (Vec2){delta->x - stairs.offset.x, 0};
    move_result_note(result, stairs.body, stairs.normal);
    return true;
}

static MoveResult slide(World *world, BodyId id, Vec2 delta) {
    MoveResult result = {NO_BODY, NO_BODY, {0, 0}};
    Vec2 goal = vec2_add(body_def(world, id)->position, delta);
    Mover mover = mover_of(world, id);
    Vec2 left = delta;
    bool square = true;
    for (int i = 0; i < SLIDE_LIMIT && !vec2_is_zero(left) && vec2_dot(left, delta) >= 0; i++) {
        if (i > 0 || !advance_by_axes(&mover, &left, &result))
            mover_advance(&mover, &left, &result);
        square &= vec2_is_axis_aligned(result.normal);
        /* Sensors see each leg of the path, for the straight line may cross what this does not. */
        Vec2 position = mover_position(&mover);
        if (square && vec2_is_zero(left)) {
            /* An axis that nothing blocked ends exactly where it was sent. */
            if (result.blocked_x == NO_BODY) position.x = goal.x;
            if (result.blocked_y == NO_BODY) position.y = goal.y;
        }
        body_travel(world, id, position);
    }
    return result;
}

MoveResult body_move(World *world, BodyId id, Vec2 delta) {
    Body *body = body_at(world, id);
    prefetch(&body->motion);
    prefetch(&body->rest);
    if (body->def.sensor) {
        body_travel(world, id, vec2_add(body->def.position, delta));
        return (MoveResult){NO_BODY, NO_BODY, {0, 0}};
    }
    bool walks = body->def.extras && body->def.extras->max_slope > 0;
    MoveResult result = walks ? body_walk(world, id, delta) : slide(world, id, delta);
    body->carrier = NO_BODY;
    if (delta.y < 0 || result.blocked_y != NO_BODY) body->dropping = false;
    return result;
}

bool body_cast(World *world, BodyId id, Vec2 delta, Hit *hit) {
    Mover mover = mover_of(world, id);
    if (body_def(world, id)->sensor || !mover_cast(&mover, delta, hit)) return false;
    Convex there = convex_moved(mover.shape, vec2_scale(delta, hit->fraction));
    hit->point = convex_contact_point(there, body_convex(body_at(world, hit->body)), hit->normal);
    return true;
}

typedef struct Fitting {
    Probe probe;
    Mover mover;
    BodyId oldest;
} Fitting;

static void try_fit(Probe *probe, BodyId id) {
    Fitting *fitting = (Fitting *)probe;
    const World *world = fitting->mover.world;
    if (!mover_collides_with(&fitting->mover, id)) return;
    if (fitting->oldest != NO_BODY && body_is_older(world, fitting->oldest, id)) return;
    if (convex_overlap(fitting->mover.shape, body_convex(body_at(world, id)))) fitting->oldest = id;
}

BodyId body_overlaps(World *world, BodyId id, Vec2 offset) {
    Mover mover = mover_of(world, id);
    mover.shape = convex_shrunk(convex_moved(mover.shape, offset), mover.sunk);
    mover.passes_one_way = true;
    Probe probe = {convex_bounds(mover.shape), {0, 0}, 1, KINDS_BLOCKING, try_fit, 0};
    Fitting fitting = {probe, mover, NO_BODY};
    world_search(world, &fitting.probe);
    return fitting.oldest;
}

/* A one-way platform does not block what is already in it, so a nudge is all that it takes. */
bool body_drop_through(World *world, BodyId id) {
    Body *body = body_at(world, id);
    Mover mover = mover_of(world, id);
    Vec2 nudge = {0, 3 * body_slop(body)};
    Hit hit;
    if (body->def.sensor || !mover_cast(&mover, nudge, &hit)) return false;
    mover.passes_one_way = true;
    if (mover_cast(&mover, nudge, &hit)) return false;
    body_travel(world, id, vec2_add(body->def.position, nudge));
    body->dropping = true;
    return true;
}
