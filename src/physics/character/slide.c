#include "physics/character/slide.h"

#include "physics/character/mover.h"
#include "physics/character/neighbours.h"
#include "physics/character/travel.h"
#include "physics/collision/distance.h"

/* Among boxes, a box goes along x and then along y in each of `parts` equal parts, so its path is a
 * staircase. Rather than take every stair, this works out for each obstacle the stair on which the
 * box reaches it. */
typedef struct Staircase {
    Probe probe;
    const Mover *mover;
    const Shape *own;
    Aabb box;
    Vec2 part;
    double parts, tolerance;
    bool
        is_unsuited; /* Something on the way is no upright box, or the box starts inside a solid. */
    /* The first block. Time counts two for each part: one along x, then one along y. */
    const Shape *other;
    double time;
    Vec2 offset, normal;
} Staircase;

static void note_block(Staircase *stairs, const Shape *other, double time, Vec2 offset,
                       Vec2 normal) {
    if (time > stairs->time) return;
    if (time == stairs->time && shape_is_older(stairs->mover->world, stairs->other, other)) return;
    stairs->other = other;
    stairs->time = time;
    stairs->offset = offset;
    stairs->normal = normal;
    if (stairs->parts > 1) stairs->probe.limit = lesser((time / 2 + 1) / stairs->parts, 1);
}

/* The part in which an axis goes past `face`, and how far through it. False if it never does. */
static bool find_crossing(const Staircase *stairs, double face, double part, double *whole,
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
    return (at > low + tolerance) & (at < high - tolerance);
}

static bool meets(Convex shape, const Shape *other, Vec2 delta) {
    Difference difference;
    Impact impact;
    difference_of(&difference, shape, other->convex);
    return difference_separation(&difference, (Vec2){0, 0}).distance < 0 ||
           difference_cast(&difference, delta, 0, &impact);
}

static void try_stairs(Probe *probe, ShapeId id) {
    Staircase *stairs = (Staircase *)probe;
    const Shape *other = shape_at(stairs->mover->world, id);
    if (!mover_collides_with(stairs->mover, stairs->own, other)) return;
    if (other->convex.hull || other->convex.radius != 0) {
        stairs->is_unsuited |= meets(convex_box(probe->box), other, probe->delta);
        return;
    }
    Vec2 part = stairs->part;
    double tolerance = stairs->tolerance, whole, fraction;
    Aabb gap = rounded_difference(convex_box(stairs->box), other->convex).core;
    if (is_within(0, gap.min.x, gap.max.x, tolerance) &&
        is_within(0, gap.min.y, gap.max.y, tolerance)) {
        stairs->is_unsuited |= !other->one_way;
        return;
    }
    double face = part.x > 0 ? gap.min.x : gap.max.x;
    if (!other->one_way && find_crossing(stairs, face, part.x, &whole, &fraction) &&
        is_within(whole * part.y, gap.min.y, gap.max.y, tolerance)) {
        note_block(stairs, other, 2 * whole + fraction, (Vec2){face, whole * part.y},
                   (Vec2){part.x > 0 ? -1 : 1, 0});
    }
    face = part.y > 0 ? gap.min.y : gap.max.y;
    if ((!other->one_way || part.y > 0) && find_crossing(stairs, face, part.y, &whole, &fraction) &&
        is_within((whole + 1) * part.x, gap.min.x, gap.max.x, tolerance)) {
        note_block(stairs, other, 2 * whole + 1 + fraction, (Vec2){(whole + 1) * part.x, face},
                   (Vec2){0, part.y > 0 ? -1 : 1});
    }
}

/* The mover's one solid shape, if that is an upright box. Otherwise NULL. */
static const Shape *lone_box(const Mover *mover) {
    const Shape *own = mover_next_shape(mover, NULL);
    bool is_box =
        !own->convex.hull && own->convex.radius == 0 && mover->body->def.shape != SHAPE_CHAIN;
    return is_box && !mover_next_shape(mover, own) ? own : NULL;
}

/* As `mover_advance`, for a box among boxes. False, with nothing changed, if it is not among boxes.
 */
static bool advance_by_axes(Mover *mover, const Shape *own, Vec2 *delta, MoveResult *result) {
    Staircase stairs;
    stairs.box = mover_convex(mover, own).core;
    stairs.part = *delta;
    stairs.parts = 1;
    double stride = own->min_extent;
    if (!vec2_is_axis_aligned(*delta) && 2 * vec2_dot(*delta, *delta) > stride * stride) {
        stairs.parts = ceil(vec2_length(*delta) / body_stride(mover->body));
        stairs.part = (Vec2){delta->x / stairs.parts, delta->y / stairs.parts};
    }
    /* The staircase strays from the straight line by up to one part along x. */
    Aabb box = aabb_swept(stairs.box, (Vec2){vec2_is_axis_aligned(*delta) ? 0 : stairs.part.x, 0});
    stairs.probe = (Probe){box, *delta, 1, 0, try_stairs, own->ignore};
    stairs.mover = mover;
    stairs.own = own;
    stairs.tolerance = tolerance_at(stairs.box.min);
    stairs.is_unsuited = false;
    stairs.other = NULL;
    stairs.time = INFINITY;
    neighbours_search(mover->world, mover->body, &stairs.probe);
    if (stairs.is_unsuited) return false;
    if (!stairs.other) {
        mover->position = vec2_add(mover->position, *delta);
        *delta = (Vec2){0, 0};
        return true;
    }
    Block block = {own, stairs.other, stairs.normal, 0};
    if (mover->body->character != NO_INDEX) {
        mover->world->characters.all.items[mover->body->character].last_block =
            shape_id(mover->world, stairs.other);
    }
    mover->position = vec2_add(mover->position, stairs.offset);
    mover_snap(mover, &block);
    *delta = stairs.normal.x != 0 ? (Vec2){0, delta->y - stairs.offset.y}
                                  : (Vec2){delta->x - stairs.offset.x, 0};
    move_result_note(result, &block);
    return true;
}

MoveResult body_slide(World *world, BodyId id, Vec2 delta) {
    MoveResult result = {NO_BODY, NO_BODY, {0, 0}};
    Mover mover = mover_of(world, id);
    const Shape *box = lone_box(&mover);
    Vec2 goal = vec2_add(mover.position, delta), left = delta;
    bool square = true;
    for (int i = 0; i < SLIDE_LIMIT && !vec2_is_zero(left) && vec2_dot(left, delta) >= 0; i++) {
        /* After a block, only a way along one axis is sure to be a staircase still. */
        bool by_axes = box && square && (i == 0 || vec2_is_axis_aligned(left));
        if (!by_axes || !advance_by_axes(&mover, box, &left, &result))
            mover_advance(&mover, &left, &result);
        square &= vec2_is_axis_aligned(result.normal);
        if (square && vec2_is_zero(left)) {
            /* An axis that nothing blocked ends exactly where it was sent. */
            if (result.blocked_x == NO_BODY) mover.position.x = goal.x;
            if (result.blocked_y == NO_BODY) mover.position.y = goal.y;
        }
        /* Sensors see each leg of the path, for the straight line may cross what this does not. */
        if (world->sensor_count) body_travel(world, id, mover.position);
    }
    body_travel(world, id, mover.position);
    return result;
}
