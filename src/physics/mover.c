#include "physics/mover.h"

Mover mover_of(World *world, BodyId id) {
    const Body *body = body_at(world, id);
    double sunk = body->def.type == BODY_DYNAMIC ? body_slop(body) : 0;
    return (Mover){world, id, body_shape(body), NO_BODY, false, false, sunk};
}

bool mover_strikes(const Mover *mover, const Body *other, Vec2 delta, Impact *impact) {
    Shape gap = shape_difference(mover->shape, body_shape(other));
    double tolerance = tolerance_at(mover->shape.core.min);
    bool one_way = other->def.one_way;
    if (shape_sweep(gap, delta, tolerance, impact)) {
        return !one_way || (delta.y > 0 && -impact->normal.y >= fabs(impact->normal.x));
    }
    /* A body that is a little way into a solid gets no deeper, so that it does not fall through a
     * floor. One that is buried may leave by any side. */
    Separation start = shape_separation(gap, (Vec2){0, 0});
    double depth = -start.distance, inward = -vec2_dot(delta, start.normal);
    if (depth <= tolerance || inward <= tolerance) return false;
    if (one_way ? depth > mover->sunk || start.normal.y > -0.7
                : depth >= body_girth(body_at(mover->world, mover->id)) / 2) {
        return false;
    }
    *impact = (Impact){0, start.normal};
    return true;
}

typedef struct Cast {
    Probe probe;
    const Mover *mover;
    Hit hit;
} Cast;

static bool is_square(Vec2 normal) {
    return normal.x == 0 || normal.y == 0;
}

static void try_cast(Probe *probe, BodyId id) {
    Cast *cast = (Cast *)probe;
    const World *world = cast->mover->world;
    Impact impact;
    if (!mover_heeds(cast->mover, id)) return;
    if (!mover_strikes(cast->mover, body_at(world, id), probe->delta, &impact)) return;
    if (impact.fraction > probe->limit) return;
    if (cast->hit.body != NO_BODY && impact.fraction == probe->limit) {
        /* At a seam, the face of one tile counts before the corner of the next. */
        bool square = is_square(impact.normal), was_square = is_square(cast->hit.normal);
        if (square == was_square ? body_is_older(world, cast->hit.body, id) : was_square) return;
    }
    probe->limit = impact.fraction;
    cast->hit = (Hit){.body = id, .normal = impact.normal, .fraction = impact.fraction};
}

bool mover_cast(const Mover *mover, Vec2 delta, Hit *hit) {
    Probe probe = {shape_bounds(mover->shape),
                   delta,
                   1,
                   KINDS_BLOCKING,
                   try_cast,
                   body_def(mover->world, mover->id)->ignore};
    Cast cast = {probe, mover, {.body = NO_BODY}};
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
    if (!is_square(normal)) return;
    const BodyDef *def = body_def(mover->world, mover->id);
    Vec2 size = def->shape == SHAPE_BOX ? def->size : (Vec2){0, 0};
    Aabb *core = &mover->shape.core, box = body_bounds(other);
    double radius = mover->shape.radius;
    if (normal.x != 0) {
        snap_axis(&core->min.x, &core->max.x, size.x, radius, box.min.x, box.max.x, normal.x);
    } else {
        snap_axis(&core->min.y, &core->max.y, size.y, radius, box.min.y, box.max.y, normal.y);
    }
}

/* Collide and slide (Fauerby, "Improved Collision Detection and Response", 2003). */
void mover_advance(Mover *mover, Vec2 *delta, MoveResult *result) {
    Hit hit;
    if (!mover_cast(mover, *delta, &hit)) {
        mover->shape = shape_moved(mover->shape, *delta);
        *delta = (Vec2){0, 0};
        return;
    }
    mover->shape = shape_moved(mover->shape, vec2_scale(*delta, hit.fraction));
    mover_snap(mover, body_at(mover->world, hit.body), hit.normal);
    Vec2 rest = vec2_scale(*delta, 1 - hit.fraction), tangent = {-hit.normal.y, hit.normal.x};
    *delta = vec2_scale(tangent, vec2_dot(rest, tangent));
    /* Sliding along this surface would lead back into the last: the two make a corner. */
    if (vec2_dot(*delta, result->normal) < 0) *delta = (Vec2){0, 0};
    move_result_note(result, hit.body, hit.normal);
}
