/* A move is made in parts no longer than the character. Each part first goes along x, following any
 * floor that it meets and climbing any low step. Then it snaps down to the floor if there still is
 * one, and otherwise goes along y. */
#include "physics/character/walk.h"

#include "physics/character/mover.h"
#include "physics/character/travel.h"
#include "physics/collision/distance.h"

/* The most parts that a move is made in. */
#define MOST_PARTS 1024
/* How often a drop is halved to tell a ramp from a step. */
#define HALVING_LIMIT 12

/* A place where the mover stands. */
typedef struct Footing {
    Vec2 at;
    Vec2 normal; /* Zero if it is in the air. */
    double rise; /* How far above its lowest point it touches, which is zero unless it is round. */
} Footing;

typedef struct Walker {
    Mover mover;
    double step_height, tolerance;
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

static void note_block(Walker *walker, BodyId *axis, const Block *block) {
    *axis = block->other->body;
    walker->result.normal = block->normal;
}

static void follow_mover(const Walker *walker) {
    body_travel(walker->mover.world, walker->mover.id, walker->mover.position);
}

/* Takes the body along `way` to the first block, and leaves the rest in `way`. False if none. */
static bool advance(Walker *walker, Vec2 *way, Block *block) {
    bool blocked = mover_approach(&walker->mover, way, block);
    follow_mover(walker);
    return blocked;
}

/* Whether a round mover rests against the edge of a floor, which it finds by dropping a speck just
 * beyond that edge. */
static bool touches_edge_of_floor(Mover mover, const Block *block) {
    Vec2 point =
        convex_contact_point(mover_convex(&mover, block->own), block->other->convex, block->normal);
    Convex speck = convex_circle(
        (Vec2){point.x - copysign(2 * LIP, block->normal.x), point.y - 16 * LIP}, LIP / 4);
    mover.position = mover.body->def.position;
    mover.only = block->own;
    mover.stand_in = &speck;
    Block under;
    return mover_cast(&mover, (Vec2){0, 32 * LIP}, &under) && mover_is_floor(&mover, under.normal);
}

/* Whether the mover can stand where it has met `block`. A round one that climbs steps also stands
 * on their edges, although it meets those at a steep angle. */
static bool find_footing(const Walker *walker, const Mover *mover, const Block *block,
                         Footing *footing) {
    double radius = block->own->convex.radius, rise = radius * (1 + block->normal.y);
    Vec2 normal = block->normal;
    if (!mover_is_floor(mover, normal)) {
        double highest = walker->step_height + radius * (1 + mover->steepest.y) + walker->tolerance;
        if (walker->step_height == 0 || radius == 0 || normal.y >= 0 || rise > highest ||
            !touches_edge_of_floor(*mover, block))
            return false;
        normal = (Vec2){0, -1};
    }
    *footing = (Footing){mover->position, normal, rise};
    return true;
}

/* Looks for floor within `depth` under the mover, were it at `from`. */
static bool find_floor(const Walker *walker, Vec2 from, double depth, Footing *footing,
                       Block *block) {
    Mover mover = walker->mover;
    mover.position = from;
    if (!mover_cast(&mover, (Vec2){0, depth}, block)) return false;
    mover.position.y += depth * block->fraction;
    return find_footing(walker, &mover, block, footing);
}

static void stand_at(Walker *walker, Footing footing, const Block *floor) {
    walker->mover.position = footing.at;
    mover_snap(&walker->mover, floor);
    follow_mover(walker);
    walker->footing = footing;
}

/* Lifts the mover over the end of a slope or floor that is a hair above the one it is on. */
static bool mount_lip(Walker *walker, const Block *wall, Vec2 way) {
    Mover lifted = walker->mover;
    bool among_boxes =
        walker->footing.normal.x == 0 && !wall->own->convex.hull && !wall->other->convex.hull;
    Block block;
    if (among_boxes || wall->normal.y != 0 || mover_cast(&lifted, (Vec2){0, -LIP}, &block))
        return false;
    lifted.position.y -= LIP;
    Vec2 ahead = {copysign(LIP, way.x), 0};
    if (mover_cast(&lifted, ahead, &block) && !mover_is_floor(&lifted, block.normal)) return false;
    walker->mover = lifted;
    return true;
}

/* Tries to get past a wall by going up, on along `way` and down again. If that ends on a floor that
 * is no more than a step higher, the mover goes there, and `way` is left with what remains. */
static bool step_up(Walker *walker, Vec2 *way) {
    if (walker->step_height == 0 || vec2_is_zero(walker->footing.normal)) return false;
    Mover lifted = walker->mover;
    Vec2 from = lifted.position, up = {0, -(walker->step_height + LIP)}, ahead = {way->x, 0};
    Block block;
    mover_approach(&lifted, &up, &block);
    mover_approach(&lifted, &ahead, &block);
    Footing to;
    if (fabs(lifted.position.x - from.x) <= 2 * walker->tolerance ||
        !find_floor(walker, lifted.position, from.y - lifted.position.y + LIP, &to, &block)) {
        return false;
    }
    /* Floor that slopes up beyond the step's edge is not part of its height. */
    double gain = (from.y - walker->footing.rise) - (to.at.y - to.rise);
    if (gain > walker->step_height + 4 * walker->tolerance +
                   fabs(to.at.x - from.x) * gradient_of(to.normal) * (to.rise == 0))
        return false;
    stand_at(walker, to, &block);
    *way = way_over(to.normal, ahead.x);
    return true;
}

static void go_across(Walker *walker) {
    Vec2 way = way_over(walker->footing.normal, walker->part.x);
    Block block, last = {0};
    for (int i = 0; i < 2 * SLIDE_LIMIT && way.x != 0 && advance(walker, &way, &block); i++) {
        bool on_floor = mover_is_floor(&walker->mover, block.normal);
        if (on_floor) {
            find_footing(walker, &walker->mover, &block, &walker->footing);
            way = way_over(block.normal, way.x);
        } else if (block.normal.y > 0) {
            way = vec2_along(way, block.normal);
            if (block.normal.x != 0) move_result_note(&walker->result, &block);
        } else if (step_up(walker, &way) || mount_lip(walker, &block, way)) {
            continue;
        }
        bool at_wall = !on_floor && (block.normal.y <= 0 || way.x * walker->part.x < 0);
        bool wedged = block.fraction == 0 && vec2_dot(way, last.normal) < -TOUCH_TOLERANCE;
        if (at_wall || (wedged && (!on_floor || last.normal.y > 0))) {
            note_block(walker, &walker->result.blocked_x, on_floor ? &last : &block);
            walker->part.x = 0;
            return;
        }
        last = block;
    }
}

static void go_along_y(Walker *walker, double dy) {
    Vec2 way = {0, dy}, last = {0, 0};
    Block block;
    walker->footing.normal = (Vec2){0, 0};
    for (int i = 0; i < SLIDE_LIMIT && way.y * dy > 0 && advance(walker, &way, &block); i++) {
        bool on_floor = find_footing(walker, &walker->mover, &block, &walker->footing);
        way = vec2_along(way, block.normal);
        if (on_floor || block.normal.x == 0 || way.y * dy < 0 || vec2_dot(way, last) < 0) {
            note_block(walker, &walker->result.blocked_y, &block);
            if (on_floor) walker->result.normal = walker->footing.normal;
            walker->part.y = 0;
            return;
        }
        move_result_note(&walker->result, &block);
        last = block.normal;
    }
}

/* Whether floor leads all the way from one footing to another. `top` is clear above both. */
static bool is_unbroken(const Walker *walker, Footing from, Footing to, double top, int halvings) {
    double width = fabs(to.at.x - from.at.x), drop = to.at.y - from.at.y - LIP;
    double steepest = gradient_of(walker->mover.steepest);
    if (drop <= width * greater(gradient_of(from.normal), gradient_of(to.normal))) return true;
    if (drop > width * steepest || halvings == HALVING_LIMIT) return false;
    Footing middle;
    Block block;
    Vec2 above = {(from.at.x + to.at.x) / 2, top};
    double lowest = from.at.y + width / 2 * steepest;
    return find_floor(walker, above, lowest - top + LIP, &middle, &block) &&
           is_unbroken(walker, from, middle, top, halvings + 1) &&
           is_unbroken(walker, middle, to, top, halvings + 1);
}

/* Whether one footing is no more than a step below another, apart from their floors' own slopes. */
static bool is_step_down(const Walker *walker, Footing from, Footing to) {
    double slope =
        fabs(to.at.x - from.at.x) * greater(gradient_of(from.normal), gradient_of(to.normal));
    double drop = (to.at.y - to.rise) - (from.at.y - from.rise);
    return walker->step_height > 0 && drop <= walker->step_height + slope + 4 * walker->tolerance;
}

/* Puts the mover back on the floor that it has gone across. False if that has ended. */
static bool follow_floor(Walker *walker) {
    Footing from = walker->footing, to;
    Vec2 at = walker->mover.position;
    double lowest = from.at.y + fabs(at.x - from.at.x) * gradient_of(walker->mover.steepest) +
                    walker->step_height;
    Block floor;
    if (!find_floor(walker, at, greater(lowest - at.y, 0) + LIP, &to, &floor) ||
        !(is_step_down(walker, from, to) ||
          is_unbroken(walker, from, to, lesser(from.at.y, at.y), 0))) {
        return false;
    }
    stand_at(walker, to, &floor);
    if (walker->part.y > 0 || to.normal.x != 0 || from.normal.x != 0 ||
        fabs(to.at.y - from.at.y) > walker->tolerance) {
        walker->result.blocked_y = floor.other->body;
        walker->result.normal = to.normal;
    }
    walker->part.y = 0;
    return true;
}

static void walk_part(Walker *walker) {
    double from = walker->mover.position.y;
    go_across(walker);
    double dy = walker->part.y;
    /* What a slope has lifted it by counts towards a jump. */
    if (dy < 0) dy = lesser(dy + greater(from - walker->mover.position.y, 0), 0);
    if (dy < 0 || vec2_is_zero(walker->footing.normal) || !follow_floor(walker))
        go_along_y(walker, dy);
}

static int count_parts(const Body *body, Vec2 delta) {
    double stride = body_stride(body), step_height = body->def.extras->step_height;
    double parts = delta.x == 0 ? 1 : vec2_length(delta) / stride;
    /* So that it does not skip a stair on the way down. */
    if (step_height > 0) parts = greater(parts, fabs(delta.x) / greater(step_height, stride / 8));
    return (int)clamp(ceil(parts), 1, MOST_PARTS);
}

MoveResult body_walk(World *world, BodyId id, Vec2 delta) {
    const Body *body = body_at(world, id);
    Vec2 goal = vec2_add(body->def.position, delta);
    int parts = count_parts(body, delta);
    Walker walker = {.mover = mover_of(world, id),
                     .step_height = body->def.extras->step_height,
                     .tolerance = tolerance_at(body_first_shape(world, body)->convex.core.min),
                     .part = {delta.x / parts, delta.y / parts},
                     .result = {NO_BODY, NO_BODY, {0, 0}}};
    if (delta.x != 0 && delta.y >= 0) {
        /* Just deep enough to press into the steepest surface that it may be standing on. */
        double depth = walker.tolerance *
                       greater(4 / -walker.mover.steepest.y, walker.step_height > 0 ? 256 : 0);
        Block floor;
        find_floor(&walker, walker.mover.position, depth, &walker.footing, &floor);
    }
    for (int i = 0; i < parts && !vec2_is_zero(walker.part); i++) walk_part(&walker);

    /* An axis that nothing held back ends exactly where it was sent. */
    Vec2 at = body->def.position;
    double rounding = tolerance_at(at) / 64;
    if (walker.result.blocked_x == NO_BODY && fabs(at.x - goal.x) < rounding) at.x = goal.x;
    if (walker.result.blocked_y == NO_BODY && fabs(at.y - goal.y) < rounding) at.y = goal.y;
    body_travel(world, id, at);
    return walker.result;
}
