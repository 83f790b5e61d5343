/* The moves of a character that has a `max_slope`, and so tells floors from walls.
 *
 * A move is made in parts no longer than the character. Each part first goes along x, following any
 * floor that it meets. Then it snaps down to the floor if there still is one, and otherwise goes
 * along y. */
#include "physics/character/mover.h"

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

typedef struct Walker {
    Mover mover;
    Vec2 part; /* An axis that is blocked becomes zero. */
    Footing footing;
    MoveResult result;
} Walker;

static double gradient_of(Vec2 normal) {
    return fabs(normal.x / normal.y);
}

/* The way over a floor that covers `dx`. */
static Vec2 way_over(Vec2 normal, double dx) {
    return (Vec2){dx, normal.x == 0 ? 0 : -dx * normal.x / normal.y};
}

static void block(Walker *walker, BodyId *axis, const Hit *hit) {
    *axis = hit->body;
    walker->result.normal = hit->normal;
}

/* Takes the body along `way` to the first block, and leaves the rest in `way`. False if none. */
static bool advance(Walker *walker, Vec2 *way, Hit *hit) {
    bool blocked = mover_approach(&walker->mover, way, hit);
    body_travel(walker->mover.world, walker->mover.id, mover_position(&walker->mover));
    return blocked;
}

/* Looks for floor within `depth` under the mover, were it at `from`. */
static bool find_floor(Mover mover, Vec2 from, double depth, Footing *footing, Hit *hit) {
    mover.shape = convex_moved(mover.shape, vec2_sub(from, mover.shape.core.min));
    if (!mover_cast(&mover, (Vec2){0, depth}, hit) || !mover_is_floor(&mover, hit->normal))
        return false;
    *footing = (Footing){{from.x, from.y + depth * hit->fraction}, hit->normal};
    return true;
}

/* Lifts the mover over the end of a slope or floor that is a hair above the one it is on. */
static bool mount_lip(Walker *walker, const Hit *wall, Vec2 way) {
    Mover lifted = walker->mover;
    bool among_boxes = walker->footing.normal.x == 0 && !lifted.shape.hull &&
                       !body_convex(body_at(lifted.world, wall->body)).hull;
    Hit hit;
    if (among_boxes || wall->normal.y != 0 || mover_cast(&lifted, (Vec2){0, -LIP}, &hit))
        return false;
    lifted.shape = convex_moved(lifted.shape, (Vec2){0, -LIP});
    Vec2 ahead = {copysign(LIP, way.x), 0};
    if (mover_cast(&lifted, ahead, &hit) && !mover_is_floor(&lifted, hit.normal)) return false;
    walker->mover = lifted;
    return true;
}

static void go_across(Walker *walker) {
    Vec2 way = way_over(walker->footing.normal, walker->part.x);
    Hit hit, last = {.body = NO_BODY};
    for (int i = 0; i < 2 * SLIDE_LIMIT && way.x != 0 && advance(walker, &way, &hit); i++) {
        bool on_floor = mover_is_floor(&walker->mover, hit.normal);
        if (on_floor) {
            walker->footing = (Footing){walker->mover.shape.core.min, hit.normal};
            way = way_over(hit.normal, way.x);
        } else if (hit.normal.y > 0) {
            way = vec2_along(way, hit.normal);
            if (hit.normal.x != 0) move_result_note(&walker->result, hit.body, hit.normal);
        } else if (mount_lip(walker, &hit, way)) {
            continue;
        }
        bool at_wall = !on_floor && (hit.normal.y <= 0 || way.x * walker->part.x < 0);
        bool wedged = hit.fraction == 0 && vec2_dot(way, last.normal) < -TOUCH_TOLERANCE;
        if (at_wall || (wedged && (!on_floor || last.normal.y > 0))) {
            block(walker, &walker->result.blocked_x, on_floor ? &last : &hit);
            walker->part.x = 0;
            return;
        }
        last = hit;
    }
}

static void go_along_y(Walker *walker, double dy) {
    Vec2 way = {0, dy}, last = {0, 0};
    Hit hit;
    walker->footing.normal = (Vec2){0, 0};
    for (int i = 0; i < SLIDE_LIMIT && way.y * dy > 0 && advance(walker, &way, &hit); i++) {
        bool on_floor = mover_is_floor(&walker->mover, hit.normal);
        way = vec2_along(way, hit.normal);
        if (on_floor) walker->footing = (Footing){walker->mover.shape.core.min, hit.normal};
        if (on_floor || hit.normal.x == 0 || way.y * dy < 0 || vec2_dot(way, last) < 0) {
            block(walker, &walker->result.blocked_y, &hit);
            walker->part.y = 0;
            return;
        }
        move_result_note(&walker->result, hit.body, hit.normal);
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
static bool follow_floor(Walker *walker) {
    Mover *mover = &walker->mover;
    Footing from = walker->footing, to;
    Vec2 at = mover->shape.core.min;
    double lowest = from.at.y + fabs(at.x - from.at.x) * gradient_of(mover->steepest);
    Hit hit;
    if (!find_floor(*mover, at, greater(lowest - at.y, 0) + LIP, &to, &hit) ||
        !is_unbroken(mover, from, to, lesser(from.at.y, at.y), 0)) {
        return false;
    }
    mover->shape = convex_moved(mover->shape, (Vec2){0, to.at.y - at.y});
    mover_snap(mover, body_at(mover->world, hit.body), hit.normal);
    body_travel(mover->world, mover->id, mover_position(mover));
    walker->footing = to;
    if (walker->part.y > 0 || to.normal.x != 0 || fabs(to.at.y - from.at.y) > tolerance_at(at) ||
        from.normal.x != 0) {
        block(walker, &walker->result.blocked_y, &hit);
    }
    walker->part.y = 0;
    return true;
}

static void walk_part(Walker *walker) {
    double from = walker->mover.shape.core.min.y;
    go_across(walker);
    double dy = walker->part.y;
    /* What a slope has lifted it by counts towards a jump. */
    if (dy < 0) dy = lesser(dy + greater(from - walker->mover.shape.core.min.y, 0), 0);
    if (dy < 0 || vec2_is_zero(walker->footing.normal) || !follow_floor(walker))
        go_along_y(walker, dy);
}

MoveResult body_walk(World *world, BodyId id, Vec2 delta) {
    const Body *body = body_at(world, id);
    Vec2 goal = vec2_add(body->def.position, delta);
    double length = delta.x == 0 ? 0 : vec2_length(delta);
    int parts = (int)clamp(ceil(length / body_min_extent(body)), 1, PART_LIMIT);
    Walker walker = {.mover = mover_of(world, id),
                     .part = {delta.x / parts, delta.y / parts},
                     .result = {NO_BODY, NO_BODY, {0, 0}}};
    Vec2 at = walker.mover.shape.core.min;
    Hit hit;
    if (delta.x != 0 && delta.y >= 0)
        find_floor(walker.mover, at, 4 * tolerance_at(at) / -walker.mover.steepest.y,
                   &walker.footing, &hit);
    for (int i = 0; i < parts && !vec2_is_zero(walker.part); i++) walk_part(&walker);

    /* An axis that nothing held back ends exactly where it was sent. */
    at = body->def.position;
    double rounding = tolerance_at(at) / 64;
    if (walker.result.blocked_x == NO_BODY && fabs(at.x - goal.x) < rounding) at.x = goal.x;
    if (walker.result.blocked_y == NO_BODY && fabs(at.y - goal.y) < rounding) at.y = goal.y;
    body_travel(world, id, at);
    return walker.result;
}
