#include "physics/shape.h"

#include "core/assert.h"
#include "physics/collision/distance.h"

/* `box` is around the turned core, relative to the pivot. */
static Convex convex_at(const Geometry *geometry, const Body *body, Aabb box, const Hull *hull) {
    Vec2 pivot = body_pivot(body);
    bool is_box = geometry->local.count == 1 || (geometry->is_upright && body->def.angle == 0);
    return (Convex){{vec2_add(pivot, box.min), vec2_add(pivot, box.max)},
                    geometry->radius,
                    is_box ? NULL : hull};
}

Convex shape_pose(const Shape *shape, const Body *body, Hull *hull, Edge room[POINT_LIMIT]) {
    if (shape_is_plain(shape, body)) return plain_convex(body, body->def.position);
    const Geometry *geometry = shape->geometry;
    *hull = (Hull){room, geometry->local.count};
    return convex_at(geometry, body, hull_turn(geometry->local, body->rotation, room), hull);
}

static Convex place(Shape *shape, const Body *body) {
    if (shape_is_plain(shape, body)) return plain_convex(body, body->def.position);
    Geometry *geometry = shape->geometry;
    ASSERT(geometry);
    if (vec2_differ(geometry->rotation, body->rotation)) {
        geometry->rotation = body->rotation;
        geometry->box = hull_turn(geometry->local, body->rotation, (Edge *)geometry->turned.edges);
    }
    return convex_at(geometry, body, geometry->box, &geometry->turned);
}

void body_place(World *world, BodyId id) {
    Body *body = body_at(world, id);
    if (body->is_placed) return;
    body->is_placed = true;
    for (Shape *shape = body_first_shape(world, body); shape; shape = shape_next(world, shape))
        shape->convex = place(shape, body);
}

void body_set_angle(Body *body, double angle) {
    body->def.angle = clamp(angle, -NUMBER_LIMIT, NUMBER_LIMIT);
    body->rotation = rotation_at(body->def.angle);
    body->is_placed = false;
}

bool shape_holds_point(const Shape *shape, Vec2 point) {
    uint32_t cuts = shape->geometry ? shape->geometry->cuts : 0;
    if (!cuts) return convex_overlap(convex_circle(point, 0), shape->convex);
    const Hull *hull = shape->convex.hull;
    double tolerance = tolerance_at(point);
    point = vec2_sub(point, shape->convex.core.min);
    for (int i = 0; i < hull->count; i++) {
        Vec2 out = vec2_sub(point, hull->edges[i].start);
        /* Every corner of a piece is on the outline. */
        if (vec2_extent(out) <= 2 * tolerance) return false;
        if (vec2_dot(out, hull->edges[i].normal) >= (cuts >> i & 1 ? tolerance : -tolerance))
            return false;
    }
    return true;
}

Aabb body_bounds(const World *world, const Body *body) {
    ASSERT(body->is_placed);
    const Shape *shape = body_first_shape(world, body);
    Aabb box = convex_bounds(shape->convex);
    while ((shape = shape_next(world, shape))) box = aabb_union(box, convex_bounds(shape->convex));
    return box;
}

bool shapes_reserve(World *world, uint32_t count) {
    for (ShapeId id = world->first_free_shape; id != NO_SHAPE && count;
         id = shape_at(world, id)->next)
        count--;
    uint32_t total = world->shapes.count + count;
    return array_reserve(&world->pool, &world->shapes, total) &&
           hash_reserve(&world->hash, &world->pool, total);
}

ShapeId shape_take_id(World *world) {
    ShapeId id = world->first_free_shape;
    if (id != NO_SHAPE) {
        world->first_free_shape = shape_at(world, id)->next;
        return id;
    }
    ASSERT(world->shapes.count < world->shapes.capacity);
    world->shapes.items[world->shapes.count] = (Shape){0};
    return world->shapes.count++;
}

void shapes_reclaim(World *world) {
    while (world->first_removed_shape != NO_SHAPE) {
        ShapeId id = world->first_removed_shape;
        world->first_removed_shape = shape_at(world, id)->next;
        shape_at(world, id)->next = world->first_free_shape;
        world->first_free_shape = id;
    }
}
