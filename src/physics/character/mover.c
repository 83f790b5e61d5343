#include "physics/character/mover.h"

#include "physics/character/neighbours.h"
#include "physics/character/seams.h"
#include "physics/collision/distance.h"

/* Radians by which a floor may be steeper than `max_slope`, for one that is meant to equal it. */
#define SLOPE_TOLERANCE 1e-4
/* No wall is floor. */
#define STEEPEST_FLOOR (PI / 2 - 0.01)
/* In pixels. One thin piece must not make every move of a body slow, and a chain has no width. */
#define SHORTEST_COMPOUND_STRIDE 2
#define LONGEST_CHAIN_STRIDE 8

Vec2 body_steepest_floor(const Body *body) {
    Vec2 axis = rotation_at(lesser(body->def.extras->max_slope + SLOPE_TOLERANCE, STEEPEST_FLOOR));
    return (Vec2){axis.y, -axis.x};
}

double body_stride(const Body *body) {
    double stride = body->min_extent;
    if (body->def.shape == SHAPE_CHAIN) stride = lesser(stride, LONGEST_CHAIN_STRIDE);
    if (body->is_compound) return greater(stride, lesser(SHORTEST_COMPOUND_STRIDE, body->reach));
    return body->def.shape == SHAPE_BOX ? lesser(body->def.size.x, body->def.size.y) : stride;
}

/* The cast of one of a mover's shapes. */
typedef struct Cast {
    Probe probe;
    Intruder intruder;
    bool checks_seams; /* It is known to start inside something, which calls for more care. */
    bool in_solid, in_platform; /* It starts inside a solid, or inside a one-way platform. */
    Block block;
    bool on_face;
} Cast;

/* Whether `other`, which the shape starts inside, stops it from going any deeper. */
static bool holds_back(Cast *cast, const Shape *other, Separation start, Impact *impact) {
    const Mover *mover = cast->intruder.mover;
    double tolerance = tolerance_at(cast->intruder.convex.core.min);
    if (other->one_way) {
        cast->in_platform = true;
        if (-start.distance > mover->sunk || start.normal.y > -0.7) return false;
    } else {
        cast->in_solid = true;
        if (!cast->checks_seams || !find_way_out(&cast->intruder, other, &start.normal))
            return false;
    }
    *impact = (Impact){0, start.normal};
    return -vec2_dot(cast->probe.delta, start.normal) > tolerance;
}

static bool is_blocked_by(Cast *cast, const Shape *other, const Difference *difference,
                          Impact *impact) {
    Intruder intruder = cast->intruder;
    Vec2 delta = cast->probe.delta;
    double tolerance = tolerance_at(intruder.convex.core.min);
    if (!difference_cast(difference, delta, tolerance, impact)) {
        Separation start = difference_separation(difference, (Vec2){0, 0});
        return start.distance < -tolerance && holds_back(cast, other, start, impact);
    }
    if (other->one_way) {
        /* A one-way slope can be walked up, but a ledge's corner does not catch what rises. */
        bool lands =
            delta.y > 0 || (difference->count && difference_has_face(difference, impact->normal));
        if (!lands || !mover_can_stand_on(intruder.mover, impact->normal)) return false;
    }
    if (!cast->checks_seams) return true;
    intruder.convex = convex_moved(intruder.convex, vec2_scale(delta, impact->fraction));
    return !is_seam(&intruder, other, impact->normal);
}

/* Of two blocks at one moment, as at a seam, a face counts before a corner, and then a slope's own
 * face before the ends of its pieces, which are the more glancing. */
static bool comes_first(const Cast *cast, const Shape *other, Vec2 normal, bool on_face) {
    if (on_face != cast->on_face) return on_face;
    Vec2 delta = cast->probe.delta, known = cast->block.normal;
    double sharper = vec2_dot(delta, known) - vec2_dot(delta, normal);
    bool sloped = on_face && !(vec2_is_axis_aligned(normal) && vec2_is_axis_aligned(known));
    if (sloped && sharper != 0) return sharper > 0;
    return shape_is_older(cast->intruder.mover->world, other, cast->block.other);
}

/* Whether a normal is that of a cut between two pieces, or of the end of a chain's segment. */
static bool is_inner_face(const Shape *shape, Vec2 normal) {
    const Hull *hull = shape->convex.hull;
    if (!shape->is_piece || !hull) return false;
    if (hull->count == 2) return vec2_dot(hull->edges[0].normal, normal) == 0;
    for (int i = 0; i < hull->count; i++) {
        if (shape->geometry->cuts >> i & 1 && !vec2_differ(hull->edges[i].normal, normal))
            return true;
    }
    return false;
}

static void try_shape(Probe *probe, ShapeId id) {
    Cast *cast = (Cast *)probe;
    const Mover *mover = cast->intruder.mover;
    const Shape *other = shape_at(mover->world, id);
    if (!mover_collides_with(mover, cast->intruder.own, other)) return;
    Difference difference;
    Impact impact;
    difference_of(&difference, cast->intruder.convex, other->convex);
    if (!is_blocked_by(cast, other, &difference, &impact)) return;
    /* Where pieces meet at a corner, an inner face is reached together with an outer one, give or
     * take some rounding. The outer one must win. */
    double rank = impact.fraction;
    if (is_inner_face(other, impact.normal) ||
        is_inner_face(cast->intruder.own, vec2_scale(impact.normal, -1)))
        rank = lesser(rank + 64 * tolerance_at(probe->box.min) / vec2_extent(probe->delta), 1);
    if (rank > probe->limit) return;
    bool on_face = difference_has_face(&difference, impact.normal);
    bool tied = cast->block.other && rank == probe->limit;
    if (tied && !comes_first(cast, other, impact.normal, on_face)) return;
    probe->limit = rank;
    cast->block = (Block){cast->intruder.own, other, impact.normal, impact.fraction};
    cast->on_face = on_face;
}

bool mover_cast(const Mover *mover, Vec2 delta, Block *block) {
    Cast cast = {.probe = {.delta = delta, .limit = 1, .visit = try_shape}};
    for (const Shape *own = NULL; (own = mover_next_shape(mover, own));) {
        cast.intruder = (Intruder){mover, own, mover_convex(mover, own)};
        cast.probe.box = convex_bounds(cast.intruder.convex);
        cast.probe.ignore = own->ignore;
        cast.checks_seams = cast.in_solid = cast.in_platform = false;
        Block before = cast.block;
        double limit = cast.probe.limit;
        bool was_on_face = cast.on_face;
        neighbours_search(mover->world, mover->body, &cast.probe);
        if (!cast.in_solid && !(cast.in_platform && cast.block.other)) continue;
        cast.checks_seams = true;
        cast.block = before;
        cast.on_face = was_on_face;
        cast.probe.limit = limit;
        neighbours_search(mover->world, mover->body, &cast.probe);
    }
    *block = cast.block;
    return block->other != NULL;
}

/* Sets one axis of a position so that its shape, which reaches from `before` to `after` around it,
 * lies against [low, high]. */
static void snap_axis(double *position, double before, double after, double low, double high,
                      double normal) {
    double flush = normal < 0 ? low - after : high - before;
    /* A body that started inside stays where it is, for it must never jump. */
    if (fabs(flush - *position) <= 4 * tolerance_at((Vec2){low, high})) *position = flush;
}

void mover_snap(Mover *mover, const Block *block) {
    if (!vec2_is_axis_aligned(block->normal)) return;
    Mover at_origin = *mover;
    at_origin.position = (Vec2){0, 0};
    Aabb own = convex_bounds(mover_convex(&at_origin, block->own));
    Aabb box = convex_bounds(block->other->convex);
    if (block->normal.x != 0) {
        snap_axis(&mover->position.x, own.min.x, own.max.x, box.min.x, box.max.x, block->normal.x);
    } else {
        snap_axis(&mover->position.y, own.min.y, own.max.y, box.min.y, box.max.y, block->normal.y);
    }
}

bool mover_approach(Mover *mover, Vec2 *delta, Block *block) {
    if (!mover_cast(mover, *delta, block)) {
        mover->position = vec2_add(mover->position, *delta);
        *delta = (Vec2){0, 0};
        return false;
    }
    mover->position = vec2_add(mover->position, vec2_scale(*delta, block->fraction));
    mover_snap(mover, block);
    *delta = vec2_scale(*delta, 1 - block->fraction);
    return true;
}

/* Collide and slide (Fauerby, "Improved Collision Detection and Response", 2003). */
void mover_advance(Mover *mover, Vec2 *delta, MoveResult *result) {
    Block block;
    if (!mover_approach(mover, delta, &block)) return;
    *delta = vec2_along(*delta, block.normal);
    /* Sliding along this surface would lead back into the last: the two make a corner. */
    if (vec2_dot(*delta, result->normal) < -1e-9 * vec2_extent(*delta)) *delta = (Vec2){0, 0};
    move_result_note(result, &block);
}
