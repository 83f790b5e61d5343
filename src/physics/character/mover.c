#include "physics/character/mover.h"

/* Radians by which a floor may be steeper than `max_slope`, for one that is meant to equal it. */
#define SLOPE_TOLERANCE 1e-4
/* No wall is floor. */
#define STEEPEST_FLOOR (PI / 2 - 0.01)

Mover mover_of(World *world, BodyId id) {
    const Body *body = body_at(world, id);
    double sunk = body->def.type == BODY_DYNAMIC ? body_slop(body) : 0;
    Mover mover = {world, id, body_convex(body), NO_BODY, false, false, sunk, {0, 0}};
    if (body->def.extras && body->def.extras->max_slope > 0) {
        Vec2 axis =
            rotation_at(lesser(body->def.extras->max_slope + SLOPE_TOLERANCE, STEEPEST_FLOOR));
        mover.steepest = (Vec2){axis.y, -axis.x};
    }
    return mover;
}

static bool hits_difference(const Mover *mover, const Body *other, const Difference *gap,
                            Vec2 delta, Impact *impact) {
    double tolerance = tolerance_at(mover->shape.core.min);
    bool one_way = other->def.one_way;
    if (difference_cast(gap, delta, tolerance, impact)) {
        /* A one-way slope can be walked up, but a ledge's corner does not catch what rises. */
        return !one_way ||
               (mover_can_stand_on(mover, impact->normal) &&
                (delta.y > 0 || (gap->count && difference_has_face(gap, impact->normal))));
    }
    /* A body that is a little way into a solid gets no deeper, so that it does not fall through a
     * floor. One that is buried may leave by any side. */
    Separation start = difference_separation(gap, (Vec2){0, 0});
    double depth = -start.distance, inward = -vec2_dot(delta, start.normal);
    if (depth <= tolerance || inward <= tolerance) return false;
    if (one_way ? depth > mover->sunk || start.normal.y > -0.7
                : depth >= body_min_extent(body_at(mover->world, mover->id)) / 2) {
        return false;
    }
    *impact = (Impact){0, start.normal};
    return true;
}

bool mover_hits(const Mover *mover, const Body *other, Vec2 delta, Impact *impact) {
    Difference gap;
    difference_of(&gap, mover->shape, body_convex(other));
    return hits_difference(mover, other, &gap, delta, impact);
}

typedef struct Cast {
    Probe probe;
    const Mover *mover;
    Hit hit;
    bool on_face;
} Cast;

/* Of two blocks at one moment, as at a seam, a face counts before a corner, and then a slope's own
 * face before the ends of its pieces, which are the more glancing. */
static bool comes_first(const Cast *cast, BodyId id, Vec2 normal, bool on_face) {
    if (on_face != cast->on_face) return on_face;
    Vec2 delta = cast->probe.delta, other = cast->hit.normal;
    double sharper = vec2_dot(delta, other) - vec2_dot(delta, normal);
    bool sloped = on_face && !(vec2_is_axis_aligned(normal) && vec2_is_axis_aligned(other));
    if (sloped && sharper != 0) return sharper > 0;
    return body_is_older(cast->mover->world, id, cast->hit.body);
}

static void try_cast(Probe *probe, BodyId id) {
    Cast *cast = (Cast *)probe;
    const Body *other = body_at(cast->mover->world, id);
    if (!mover_collides_with(cast->mover, id)) return;
    Difference gap;
    Impact impact;
    difference_of(&gap, cast->mover->shape, body_convex(other));
    if (!hits_difference(cast->mover, other, &gap, probe->delta, &impact)) return;
    if (impact.fraction > probe->limit) return;
    bool on_face = difference_has_face(&gap, impact.normal);
    bool tied = cast->hit.body != NO_BODY && impact.fraction == probe->limit;
    if (tied && !comes_first(cast, id, impact.normal, on_face)) return;
    probe->limit = impact.fraction;
    cast->hit = (Hit){.body = id, .normal = impact.normal, .fraction = impact.fraction};
    cast->on_face = on_face;
}

bool mover_cast(const Mover *mover, Vec2 delta, Hit *hit) {
    Probe probe = {convex_bounds(mover->shape),
                   delta,
                   1,
                   KINDS_BLOCKING,
                   try_cast,
                   body_def(mover->world, mover->id)->ignore};
    Cast cast = {probe, mover, {.body = NO_BODY}, false};
    world_search(mover->world, &cast.probe);
    *hit = cast.hit;
    return hit->body != NO_BODY;
}

/* Sets one axis of a core, `size` long, to end `radius` short of [low, high]. */
static void snap_axis(double *min, double *max, double size, double radius, double low, double high,
                      double normal) {
    double flush = normal < 0 ? low - radius - size : high + radius;
    /* A body that started inside stays where it is, for it must never jump. */
    if (fabs(flush - *min) > 4 * tolerance_at((Vec2){low, high})) return;
    *min = flush;
    *max = flush + size;
}

void mover_snap(Mover *mover, const Body *other, Vec2 normal) {
    if (!vec2_is_axis_aligned(normal)) return;
    const BodyDef *def = body_def(mover->world, mover->id);
    Aabb *core = &mover->shape.core, box = body_bounds(other);
    bool is_box = def->shape == SHAPE_BOX && !mover->shape.hull && mover->sunk == 0;
    Vec2 size = is_box ? def->size : vec2_sub(core->max, core->min);
    double radius = mover->shape.radius;
    if (normal.x != 0) {
        snap_axis(&core->min.x, &core->max.x, size.x, radius, box.min.x, box.max.x, normal.x);
    } else {
        snap_axis(&core->min.y, &core->max.y, size.y, radius, box.min.y, box.max.y, normal.y);
    }
}

bool mover_approach(Mover *mover, Vec2 *delta, Hit *hit) {
    if (!mover_cast(mover, *delta, hit)) {
        mover->shape = convex_moved(mover->shape, *delta);
        *delta = (Vec2){0, 0};
        return false;
    }
    mover->shape = convex_moved(mover->shape, vec2_scale(*delta, hit->fraction));
    mover_snap(mover, body_at(mover->world, hit->body), hit->normal);
    *delta = vec2_scale(*delta, 1 - hit->fraction);
    return true;
}

/* Collide and slide (Fauerby, "Improved Collision Detection and Response", 2003). */
void mover_advance(Mover *mover, Vec2 *delta, MoveResult *result) {
    Hit hit;
    if (!mover_approach(mover, delta, &hit)) return;
    *delta = vec2_along(*delta, hit.normal);
    /* Sliding along this surface would lead back into the last: the two make a corner. */
    if (vec2_dot(*delta, result->normal) < -1e-9 * vec2_extent(*delta)) *delta = (Vec2){0, 0};
    move_result_note(result, hit.body, hit.normal);
}
