/* The moves of a character that has a `max_slope`. Each part of a move goes along x, over whatever
 * is floor; then down after the floor, or else along y. */
#include "physics/mover.h"

/* The most parts that a move is made in. */
#define PART_LIMIT 1024
/* Slopes meet when their ends are within this many pixels. */
#define LIP (1.0 / 64)
/* How often a drop is halved to tell a ramp from a step. */
#define HALVING_LIMIT 12

/* A place where the mover stands. */
typedef struct Footing {
    Vec2 at;
    Vec2 normal; /* Zero if it is in the air. */
} Footing;

typedef struct Walk {
    Mover mover;
    Vec2 part; /* An axis that is blocked becomes zero. */
    Footing footing;
    MoveResult result;
} Walk;

static double gradient_of(Vec2 normal) {
    return fabs(normal.x / normal.y);
}

/* The way over a floor that covers `dx`. */
static Vec2 way_over(Vec2 normal, double dx) {
    return (Vec2){dx, normal.x == 0 ? 0 : -dx * normal.x / normal.y};
}

static void block(Walk *walk, BodyId *axis, const Hit *hit) {
    *axis = hit->body;
    walk->result.normal = hit->normal;
}

/* Takes the body along `way` to the first block, and leaves the rest in `way`. False if none. */
static bool advance(Walk *walk, Vec2 *way, Hit *hit) {
    bool blocked = mover_approach(&walk->mover, way, hit);
    body_travel(walk->mover.world, walk->mover.id, mover_position(&walk->mover));
    return blocked;
}

/* Looks for floor within `depth` under the mover, were it at `from`. */
static bool find_floor(Mover mover, Vec2 from, double depth, Footing *footing, Hit *hit) {
    mover.shape = shape_moved(mover.shape, vec2_sub(from, mover.shape.core.min));
    if (!mover_cast(&mover, (Vec2){0, depth}, hit) || !mover_is_floor(&mover, hit->normal))
        return false;
    *footing = (Footing){{from.x, from.y + depth * hit->fraction}, hit->normal};
    return true;
}

/* Lifts the mover over the end of a slope or floor that is a hair above the one it is on. */
static bool mount_lip(Walk *walk, const Hit *wall, Vec2 way) {
    Mover lifted = walk->mover;
    bool among_boxes = walk->footing.normal.x == 0 && !lifted.shape.hull &&
                       !body_shape(body_at(lifted.world, wall->body)).hull;
    Hit hit;
    if (among_boxes || wall->normal.y != 0 || mover_cast(&lifted, (Vec2){0, -LIP}, &hit))
        return false;
    lifted.shape = shape_moved(lifted.shape, (Vec2){0, -LIP});
    Vec2 ahead = {copysign(LIP, way.x), 0};
    if (mover_cast(&lifted, ahead, &hit) && !mover_is_floor(&lifted, hit.normal)) return false;
    walk->mover = lifted;
    return true;
}

static void go_across(Walk *walk) {
    Vec2 way = way_over(walk->footing.normal, walk->part.x);
    Hit hit, last = {.body = NO_BODY};
    for (int i = 0; i < 2 * SLIDE_LIMIT && way.x != 0 && advance(walk, &way, &hit); i++) {
        bool on_floor = mover_is_floor(&walk->mover, hit.normal);
        if (on_floor) {
            walk->footing = (Footing){walk->mover.shape.core.min, hit.normal};
            way = way_over(hit.normal, way.x);
        } else if (hit.normal.y > 0) {
            way = vec2_along(way, hit.normal);
            if (hit.normal.x != 0) move_result_note(&walk->result, hit.body, hit.normal);
        } else if (mount_lip(walk, &hit, way)) {
            continue;
        }
        bool at_wall = !on_floor && (hit.normal.y <= 0 || way.x * walk->part.x < 0);
        bool wedged = hit.fraction == 0 && vec2_dot(way, last.normal) < -TOUCH_TOLERANCE;
        if (at_wall || (wedged && (!on_floor || last.normal.y > 0))) {
            block(walk, &walk->result.blocked_x, on_floor ? &last : &hit);
            walk->part.x = 0;
            return;
        }
        last = hit;
    }
}

static void go_along_y(Walk *walk, double dy) {
    Vec2 way = {0, dy}, last = {0, 0};
    Hit hit;
    walk->footing.normal = (Vec2){0, 0};
    for (int i = 0; i < SLIDE_LIMIT && way.y * dy > 0 && advance(walk, &way, &hit); i++) {
        bool on_floor = mover_is_floor(&walk->mover, hit.normal);
        way = vec2_along(way, hit.normal);
        if (on_floor) walk->footing = (Footing){walk->mover.shape.core.min, hit.normal};
        if (on_floor || hit.normal.x == 0 || way.y * dy < 0 || vec2_dot(way, last) < 0) {
            block(walk, &walk->result.blocked_y, &hit);
            walk->part.y = 0;
            return;
        }
        move_result_note(&walk->result, hit.body, hit.normal);
        last = hit.normal;
    }
}

/* Whether floor leads all the way from one footing to another. `top` is clear above both. */
static bool is_unbroken(const Mover *mover, Footing from, Footing to, double top, int halvings) {
    double width = fabs(to.at.x - from.at.x), drop = to.at.y - from.at.y - LIP;
    if (drop <= width * greater(gradient_of(from.normal), gradient_of(to.normal))) return true;
    if (drop > width * gradient_of(mover->steepest) || halvings == HALVING_LIMIT) return false;
    Footing middle;
    Hit hit;
    Vec2 above = {(from.at.x + to.at.x) / 2, top};
    double lowest = from.at.y + width / 2 * gradient_of(mover->steepest);
    return find_floor(*mover, above, lowest - top + LIP, &middle, &hit) &&
           is_unbroken(mover, from, middle, top, halvings + 1) &&
           is_unbroken(mover, middle, to, top, halvings + 1);
}

/* Puts the mover back on the floor that it has gone across. False if that has ended. */
static bool follow_floor(Walk *walk) {
    Mover *mover = &walk->mover;
    Footing from = walk->footing, to;
    Vec2 at = mover->shape.core.min;
    double lowest = from.at.y + fabs(at.x - from.at.x) * gradient_of(mover->steepest);
    Hit hit;
    if (!find_floor(*mover, at, greater(lowest - at.y, 0) + LIP, &to, &hit) ||
        !is_unbroken(mover, from, to, lesser(from.at.y, at.y), 0)) {
        return false;
    }
    mover->shape = shape_moved(mover->shape, (Vec2){0, to.at.y - at.y});
    mover_snap(mover, body_at(mover->world, hit.body), hit.normal);
    body_travel(mover->world, mover->id, mover_position(mover));
    walk->footing = to;
    if (walk->part.y > 0 || to.normal.x != 0 || fabs(to.at.y - from.at.y) > tolerance_at(at) ||
        from.normal.x != 0) {
        block(walk, &walk->result.blocked_y, &hit);
    }
    walk->part.y = 0;
    return true;
}

static void walk_part(Walk *walk) {
    double from = walk->mover.shape.core.min.y;
    go_across(walk);
    double dy = walk->part.y;
    /* What a slope has lifted it by counts towards a jump. */
    if (dy < 0) dy = lesser(dy + greater(from - walk->mover.shape.core.min.y, 0), 0);
    if (dy < 0 || vec2_is_zero(walk->footing.normal) || !follow_floor(walk)) go_along_y(walk, dy);
}

MoveResult body_walk(World *world, BodyId id, Vec2 delta) {
    const Body *body = body_at(world, id);
    Vec2 goal = vec2_add(body->def.position, delta);
    double length = delta.x == 0 ? 0 : vec2_length(delta);
    int parts = (int)clamp(ceil(length / body_girth(body)), 1, PART_LIMIT);
    Walk walk = {.mover = mover_of(world, id),
                 .part = {delta.x / parts, delta.y / parts},
                 .result = {NO_BODY, NO_BODY, {0, 0}}};
    Vec2 at = walk.mover.shape.core.min;
    Hit hit;
    if (delta.x != 0 && delta.y >= 0)
        find_floor(walk.mover, at, 4 * tolerance_at(at) / -walk.mover.steepest.y, &walk.footing,
                   &hit);
    for (int i = 0; i < parts && !vec2_is_zero(walk.part); i++) walk_part(&walk);

    /* An axis that nothing held back ends exactly where it was sent. */
    at = body->def.position;
    double rounding = tolerance_at(at) / 64;
    if (walk.result.blocked_x == NO_BODY && fabs(at.x - goal.x) < rounding) at.x = goal.x;
    if (walk.result.blocked_y == NO_BODY && fabs(at.y - goal.y) < rounding) at.y = goal.y;
    body_travel(world, id, at);
    return walk.result;
}
