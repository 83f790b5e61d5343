/* Goes through the pairs of solid shapes, one from each of two bodies, that are near each other and
 * can collide. Both bodies are placed, and neither moves meanwhile.
 *
 *     for (ShapePairs pair = shape_pairs(world, a, b, delta, margin); shape_pairs_next(&pair);)
 */
#pragma once

#include "physics/shape.h"

typedef struct ShapePairs {
    const Shape *a, *b; /* The present pair. */
    const World *world;
    const Shape *first_a;
    Aabb area; /* Around all that the first body covers. */
    Vec2 delta;
    double margin;
} ShapePairs;

/* The pairs that come within `margin` as `a` moves along `delta`. It is quickest if `a` is the body
 * with fewer shapes. */
static inline ShapePairs shape_pairs(const World *world, BodyId a, BodyId b, Vec2 delta,
                                     double margin) {
    const Body *first = body_at(world, a);
    return (ShapePairs){.b = body_first_shape(world, body_at(world, b)),
                        .world = world,
                        .first_a = body_first_shape(world, first),
                        .area = aabb_swept(aabb_grown(body_bounds(world, first), margin), delta),
                        .delta = delta,
                        .margin = margin};
}

static inline bool shape_pairs_next(ShapePairs *pairs) {
    for (; pairs->b; pairs->b = shape_next(pairs->world, pairs->b)) {
        Aabb box = convex_bounds(pairs->b->convex);
        if (pairs->b->sensor || !aabb_meets(box, pairs->area)) continue;
        while ((pairs->a = pairs->a ? shape_next(pairs->world, pairs->a) : pairs->first_a)) {
            Aabb path = aabb_swept(aabb_grown(convex_bounds(pairs->a->convex), pairs->margin),
                                   pairs->delta);
            if (!pairs->a->sensor && shapes_interact(pairs->a, pairs->b) && aabb_meets(path, box))
                return true;
        }
    }
    return false;
}
