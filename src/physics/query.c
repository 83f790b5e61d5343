/* Overlap queries and rays. */
#include "physics/state.h"

typedef struct Overlap {
    Probe probe;
    World *world;
    Shape shape;
} Overlap;

static unsigned kinds_of(Filter filter) {
    return KIND_STATIC | KIND_KINEMATIC | KINDS_DYNAMIC | (filter.sensors ? KIND_SENSOR : 0);
}

static void collect(Probe *probe, BodyId id) {
    Overlap *overlap = (Overlap *)probe;
    World *world = overlap->world;
    const Body *body = body_at(world, id);
    if (shapes_overlap(overlap->shape, body_shape(body))) {
        (void)array_push(&world->pool, &world->found, id);
    }
}

static BodyList query(World *world, Shape shape, Filter filter) {
    Probe probe = {shape_bounds(shape), {0, 0}, 1, kinds_of(filter), collect, ~filter.layers};
    Overlap overlap = {probe, world, shape};
    world->found.count = 0;
    world_search(world, &overlap.probe);
    world_sort_found(world, 0);
    return (BodyList){world->found.items, world->found.count};
}

BodyList world_query_rect(World *world, Vec2 position, Vec2 size, Filter filter) {
    return query(world, (Shape){{position, vec2_add(position, size)}, 0}, filter);
}

BodyList world_query_circle(World *world, Vec2 centre, double radius, Filter filter) {
    return query(world, (Shape){{centre, centre}, radius}, filter);
}

typedef struct Ray {
    Probe probe;
    World *world;
    Filter filter;
    Hit hit;
    bool plain; /* It looks into a seam for another ray, so it counts what it starts in. */
} Ray;

static Hit cast_ray(World *world, Vec2 from, Vec2 delta, Filter filter, bool plain);

/* A ray along the edge of one box passes it, but must not slip between two that touch. */
static bool enters_seam(const Ray *ray, Shape shape, double tolerance, Impact *impact) {
    Vec2 delta = ray->probe.delta, from = ray->probe.box.min;
    if (shape.radius > 0 || (delta.x != 0) == (delta.y != 0)) return false;
    Vec2 middle = vec2_add(shape.core.min, shape.core.max);
    Vec2 inward = delta.y == 0 ? (Vec2){0, copysign(3 * tolerance, middle.y)}
                               : (Vec2){copysign(3 * tolerance, middle.x), 0};
    Shape nearer = shape_moved(shape, vec2_scale(inward, -1));
    double enter = 0, leave = 1;
    if (!shape_sweep(nearer, delta, tolerance, impact)) return false;
    slab_clip(nearer.core.min.x, nearer.core.max.x, delta.x, &enter, &leave);
    slab_clip(nearer.core.min.y, nearer.core.max.y, delta.y, &enter, &leave);

    double inset = 2 * tolerance / vec2_extent(delta), span = greater(leave - enter - inset, 0);
    Vec2 start = vec2_add(vec2_sub(from, inward), vec2_scale(delta, enter + inset));
    Hit beside = cast_ray(ray->world, start, vec2_scale(delta, span), ray->filter, true);
    if (beside.body == NO_BODY) return false;
    if (beside.fraction > 0) impact->fraction = enter + inset + beside.fraction * span;
    return true;
}

/* A ray that strikes the very corner of a tile takes the normal of the face that is in the open. */
static Vec2 open_normal(const Ray *ray, Shape shape, double tolerance, Impact impact) {
    Vec2 delta = ray->probe.delta, at = vec2_scale(delta, impact.fraction);
    if (shape.radius > 0 || delta.x == 0 || delta.y == 0) return impact.normal;
    Vec2 corner = {delta.x > 0 ? shape.core.min.x : shape.core.max.x,
                   delta.y > 0 ? shape.core.min.y : shape.core.max.y};
    if (vec2_extent(vec2_sub(at, corner)) > 2 * tolerance) return impact.normal;
    Vec2 back = {-copysign(1, delta.x), -copysign(1, delta.y)};
    Vec2 other = impact.normal.x != 0 ? (Vec2){0, back.y} : (Vec2){back.x, 0};
    Vec2 outside = vec2_add(corner, vec2_scale(vec2_sub(impact.normal, other), 4 * tolerance));
    Vec2 spot = vec2_add(ray->probe.box.min, outside);
    bool covered = cast_ray(ray->world, spot, (Vec2){0, 0}, ray->filter, true).body != NO_BODY;
    return covered ? other : impact.normal;
}

static void try_ray(Probe *probe, BodyId id) {
    Ray *ray = (Ray *)probe;
    const Body *body = body_at(ray->world, id);
    Shape shape = shape_difference((Shape){probe->box, 0}, body_shape(body));
    double tolerance = tolerance_at(probe->box.min);
    Impact impact = {0, {0, 0}};
    if (shape_sweep(shape, probe->delta, tolerance, &impact)) {
        if (!ray->plain) impact.normal = open_normal(ray, shape, tolerance, impact);
    } else if (ray->plain ? shape_separation(shape, (Vec2){0, 0}).distance >= -tolerance
                          : !enters_seam(ray, shape, tolerance, &impact)) {
        return;
    }
    if (impact.fraction > probe->limit) return;
    bool tied = ray->hit.body != NO_BODY && impact.fraction == probe->limit;
    if (tied && body_is_older(ray->world, ray->hit.body, id)) return;
    probe->limit = impact.fraction;
    Vec2 point = vec2_add(probe->box.min, vec2_scale(probe->delta, impact.fraction));
    ray->hit = (Hit){id, point, impact.normal, impact.fraction};
}

static Hit cast_ray(World *world, Vec2 from, Vec2 delta, Filter filter, bool plain) {
    Probe probe = {{from, from}, delta, 1, kinds_of(filter) | KIND_BOUNDS, try_ray, ~filter.layers};
    Ray ray = {probe, world, filter, {.body = NO_BODY}, plain};
    world_search(world, &ray.probe);
    return ray.hit;
}

bool world_raycast(World *world, Vec2 from, Vec2 to, Filter filter, Hit *hit) {
    *hit = cast_ray(world, from, vec2_sub(to, from), filter, false);
    return hit->body != NO_BODY;
}
