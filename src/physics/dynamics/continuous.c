/* A body that does not turn slides along the walls as a character does.
 *
 * One that turns is swept as the circles inside its shapes, and then has its corners taken out of
 * the walls. Where there is no room for that, it goes only part of its way. */
#include "physics/dynamics/continuous.h"

#include "physics/character/mover.h"
#include "physics/collision/distance.h"
#include "physics/search.h"

/* How many walls a corner is taken out of. */
#define WALL_LIMIT 4
/* How often the way is halved to find how much of it is clear. */
#define HALVINGS 8
/* Radians for each chord of a part's curved path. The chord strays by 1/800 of the part's arm. */
#define CHORD_TURN 0.1
#define MOST_CHORDS 256

/* A body held back from falling as far as it would have must not keep the speed of that fall. */
static void repay_height(const World *world, Body *body, Vec2 lost) {
    double owed = 2 * vec2_dot(body_gravity(world, body), lost);
    double squared = vec2_dot(body->def.velocity, body->def.velocity);
    if (owed <= 0 || squared == 0) return;
    body->def.velocity = vec2_scale(body->def.velocity, sqrt(greater(1 - owed / squared, 0)));
}

/* Returns how far the mover gets. `blocked` is set if that is not the whole way. */
static Vec2 slide(Mover *mover, Vec2 left, bool *blocked) {
    Vec2 from = mover->position;
    MoveResult result = {NO_BODY, NO_BODY, {0, 0}};
    for (int i = 0; i < SLIDE_LIMIT && !vec2_is_zero(left); i++)
        mover_advance(mover, &left, &result);
    *blocked |= !vec2_is_zero(result.normal);
    return vec2_sub(mover->position, from);
}

typedef struct WallSearch {
    Probe probe;
    const Mover *mover;
    const Shape *own;
    Convex convex;
    Separation deepest;
} WallSearch;

static void try_wall(Probe *probe, ShapeId id) {
    WallSearch *search = (WallSearch *)probe;
    const Shape *other = shape_at(search->mover->world, id);
    if (other->one_way || !mover_collides_with(search->mover, search->own, other)) return;
    Separation gap = convex_separation(search->convex, other->convex);
    if (gap.distance < search->deepest.distance) search->deepest = gap;
}

/* The deepest that the body would be in any wall if it were `offset` away, if that is more than
 * `least`. Otherwise there is no normal. */
static Separation deepest_wall(const Mover *mover, Vec2 offset, double least) {
    WallSearch search = {.mover = mover, .deepest = {-least, {0, 0}}};
    for (const Shape *own = body_first_shape(mover->world, mover->body); own;
         own = shape_next(mover->world, own)) {
        if (own->sensor) continue;
        search.own = own;
        search.convex = convex_moved(own->convex, offset);
        search.probe =
            (Probe){convex_bounds(search.convex), {0, 0}, 1, KINDS_BLOCKING, try_wall, own->ignore};
        world_search(mover->world, &search.probe);
    }
    return search.deepest;
}

/* Moves the mover until the body's own shapes would be out of the walls there, but no farther than
 * `most`. */
static void free_corners(Mover *mover, double most, bool *moved) {
    for (int i = 0; i < WALL_LIMIT && most > 0; i++) {
        Vec2 offset = vec2_sub(mover->position, mover->body->def.position);
        Separation wall = deepest_wall(mover, offset, 4 * mover->sunk);
        if (vec2_is_zero(wall.normal)) break;
        double length = lesser(-wall.distance - 2 * mover->sunk, most);
        slide(mover, vec2_scale(wall.normal, length), moved);
        most -= length;
        *moved = true;
    }
}

/* Puts the body where it is after `path` and `turn` from the start of the step. */
static void retrace(World *world, BodyId id, Vec2 path, double turn) {
    Body *body = body_at(world, id);
    Vec2 way = vec2_sub(path, body->motion);
    if (turn != body->turn) {
        Vec2 centre = vec2_turned(body->centroid, body->rotation);
        body_add_angle(body, turn - body->turn);
        way = vec2_add(way, vec2_sub(centre, vec2_turned(body->centroid, body->rotation)));
    }
    body_advance(world, body, vec2_add(body->def.position, way));
    body->motion = path;
    body->turn = turn;
    body->is_placed = false;
    body_place(world, id);
}

/* The circle inside a shape that is there at any angle, about the shape's own centroid. */
static Convex inner_circle(const Body *body, const Shape *shape) {
    MassData mass = shape->geometry->mass;
    return convex_circle(vec2_add(body_pivot(body), vec2_turned(mass.centroid, body->rotation)),
                         mass.inner_radius);
}

/* Has the mover stand for the inner circle of one shape, which is kept in `circle`. */
static void move_as_circle(Mover *mover, const Shape *own, Convex *circle) {
    *circle = inner_circle(mover->body, own);
    /* In a body of several shapes, contacts hold the surface, so only a deep hit counts. */
    if (mover->body->is_compound) circle->radius /= 2;
    mover->only = own;
    mover->stand_in = circle;
    mover->shrink = lesser(mover->sunk, circle->radius) / 2;
}

/* Whether any inner circle would meet a wall on the way from the body's place to the mover's. */
static bool crosses_wall(Mover mover) {
    Vec2 way = vec2_sub(mover.position, mover.body->def.position);
    mover.position = mover.body->def.position;
    for (const Shape *own = body_first_shape(mover.world, mover.body); own && !vec2_is_zero(way);
         own = shape_next(mover.world, own)) {
        if (own->sensor) continue;
        Convex circle;
        Block block;
        move_as_circle(&mover, own, &circle);
        if (mover_cast(&mover, way, &block)) return true;
    }
    return false;
}

/* Where a point of the body was after `share` of its motion and turn, from where it is now. `arm`
 * is from the centre of mass to the point, before any rotation. */
static Vec2 offset_at(const Body *body, Vec2 arm, double share) {
    Vec2 rotation = rotation_at(body->def.angle - body->turn * (1 - share));
    return vec2_add(vec2_scale(body->motion, share - 1),
                    vec2_sub(vec2_turned(arm, rotation), vec2_turned(arm, body->rotation)));
}

/* The share of the body's motion and turn after which the first of its inner circles meets a wall.
 * A circle that swings round the centre of mass is followed along short chords of its curve. */
static double share_before_wall(Mover mover) {
    const Body *body = mover.body;
    int chords =
        body->is_compound ? 1 + (int)lesser(fabs(body->turn) / CHORD_TURN, MOST_CHORDS) : 1;
    double share = 1;
    for (const Shape *own = body_first_shape(mover.world, body); own;
         own = shape_next(mover.world, own)) {
        if (own->sensor) continue;
        Vec2 arm = vec2_sub(own->geometry->mass.centroid, body->centroid);
        Convex circle;
        move_as_circle(&mover, own, &circle);
        Vec2 from = offset_at(body, arm, 0);
        for (int i = 0; i < chords && i < share * chords; i++) {
            Vec2 to = offset_at(body, arm, (double)(i + 1) / chords);
            mover.position = vec2_add(body->def.position, from);
            Block block;
            if (mover_cast(&mover, vec2_sub(to, from), &block))
                share = lesser(share, (i + block.fraction) / chords);
            from = to;
        }
    }
    return share;
}

/* Leaves a body no deeper in the walls than it began, or than is slight. */
static void stop_short(const Mover *mover) {
    const Vec2 here = {0, 0}, path = mover->body->motion;
    double allowed = 8 * mover->sunk, depth = -deepest_wall(mover, here, 0).distance;
    if (depth <= allowed) return;
    /* The inner circles must not have met a wall either, or the body could be beyond one. */
    double turn = mover->body->turn, clear = 0, share = share_before_wall(*mover);
    retrace(mover->world, mover->id, here, 0);
    allowed = -deepest_wall(mover, here, allowed).distance;
    if (depth <= allowed) clear = 1;
    for (int i = 0; i < HALVINGS && clear < 1; i++) {
        share /= 2;
        retrace(mover->world, mover->id, vec2_scale(path, clear + share), turn * (clear + share));
        if (vec2_is_zero(deepest_wall(mover, here, allowed).normal)) clear += share;
    }
    retrace(mover->world, mover->id, vec2_scale(path, clear), turn * clear);
}

void continuous_sweep(World *world, BodyId id, double fraction) {
    Mover mover = mover_of(world, id);
    Body *body = body_at(world, id);
    if (!body_is_solid(world, body)) return;
    const Shape *own = body_first_shape(world, body);
    bool swings = body_rotates(body) && own->geometry, held = fraction < 1;
    Vec2 whole = body->motion;
    Convex circle;
    mover.shrink = mover.sunk / 2; /* So that what it rests on does not count. */
    mover.passes_moved = true;
    if (swings && body->is_compound) {
        fraction = lesser(fraction, share_before_wall(mover));
        held = fraction < 1;
        if (held) retrace(world, id, vec2_scale(whole, fraction), body->turn * fraction);
        mover.position = body->def.position;
    } else {
        if (swings) {
            circle = inner_circle(body, own);
            mover.only = own;
            mover.stand_in = &circle;
        }
        mover.position = vec2_sub(body->def.position, whole);
        slide(&mover, vec2_scale(whole, fraction), &held);
    }
    if (swings)
        free_corners(&mover, 2 * (vec2_length(whole) + swing_for(body->turn, body->reach)), &held);
    if (!held) return;
    /* The nearest way out of a thin wall can be on its far side. */
    if (swings && body->is_compound && crosses_wall(mover)) mover.position = body->def.position;

    retrace(world, id, vec2_add(body->motion, vec2_sub(mover.position, body->def.position)),
            body->turn);
    if (swings) stop_short(&mover);
    repay_height(world, body, vec2_sub(whole, body->motion));
}
