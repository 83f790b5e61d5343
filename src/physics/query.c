/* Overlap queries and rays. */
#include "physics/state.h"

typedef struct Overlap {
    Probe probe;
    World *world;
    Convex shape;
} Overlap;

static unsigned kinds_of(Filter filter) {
    return KIND_STATIC | KIND_KINEMATIC | KINDS_DYNAMIC | (filter.sensors ? KIND_SENSOR : 0);
}

static void collect(Probe *probe, BodyId id) {
    Overlap *overlap = (Overlap *)probe;
    World *world = overlap->world;
    const Body *body = body_at(world, id);
    if (convex_overlap(overlap->shape, body_convex(body))) {
        (void)array_push(&world->pool, &world->found, id);
    }
}

static BodyList query(World *world, Convex shape, Filter filter) {
    Probe probe = {convex_bounds(shape), {0, 0}, 1, kinds_of(filter), collect, ~filter.layers};
    Overlap overlap = {probe, world, shape};
    world->found.count = 0;
    world_search(world, &overlap.probe);
    world_sort_found(world, 0);
    return (BodyList){world->found.items, world->found.count};
}

BodyList world_query_rect(World *world, Vec2 position, Vec2 size, Filter filter) {
    return query(world, convex_box((Aabb){position, vec2_add(position, size)}), filter);
}

BodyList world_query_circle(World *world, Vec2 centre, double radius, Filter filter) {
    return query(world, convex_circle(centre, radius), filter);
}

typedef struct Ray {
    Probe probe;
    World *world;
    Filter filter;
    Hit hit;
    bool plain; /* It looks into a seam for another ray, so it counts what it starts in. */
} Ray;

static Hit cast_ray(World *world, Vec2 from, Vec2 delta, Filter filter, bool plain);

/* A ray along the edge of one shape passes it, but must not slip between two that touch. */
static bool enters_seam(const Ray *ray, Convex shape, double tolerance, Impact *impact) {
    Vec2 delta = ray->probe.delta, from = ray->probe.box.min;
    if (shape.radius > 0 || vec2_is_zero(delta) || !(shape.hull || vec2_is_axis_aligned(delta)))
        return false;
    double length = vec2_length(delta), enter = 0, leave = 1;
    Vec2 aside = {-delta.y / length, delta.x / length};
    Vec2 inward = vec2_scale(aside, (convex_support(&shape, from, aside) > 3 * tolerance ? 3 : -3) *
                                        tolerance);
    Difference nearer;
    difference_of(&nearer, convex_circle(vec2_add(from, inward), 0), shape);
    if (!difference_cast(&nearer, delta, tolerance, impact)) return false;
    difference_clip(&nearer, delta, &enter, &leave);

    double inset = 2 * tolerance / length, span = greater(leave - enter - inset, 0);
    Vec2 start = vec2_add(vec2_sub(from, inward), vec2_scale(delta, enter + inset));
    Hit beside = cast_ray(ray->world, start, vec2_scale(delta, span), ray->filter, true);
    if (beside.body == NO_BODY) return false;
    if (beside.fraction > 0) impact->fraction = enter + inset + beside.fraction * span;
    return true;
}

/* A ray that strikes the very corner of a tile takes the normal of the face that is in the open. */
static Vec2 open_normal(const Ray *ray, Convex shape, double tolerance, Impact impact) {
    Vec2 from = ray->probe.box.min, at = vec2_scale(ray->probe.delta, impact.fraction);
    Edge edges[POINT_LIMIT];
    int count = convex_edges(&shape, from, edges);
    for (int i = 0; i < count; i++) {
        if (vec2_extent(vec2_sub(at, edges[i].start)) > 2 * tolerance) continue;
        Vec2 normal = impact.normal, other = edges[i].normal, inward = {normal.y, -normal.x};
        if (!vec2_differ(other, normal)) {
            other = edges[i ? i - 1 : count - 1].normal;
            inward = vec2_scale(inward, -1);
        }
        if (vec2_dot(other, ray->probe.delta) >= 0) break;
        Vec2 outside = vec2_scale(vec2_add(normal, vec2_scale(inward, 16)), 4 * tolerance);
        Vec2 spot = vec2_add(from, vec2_add(edges[i].start, outside));
        if (cast_ray(ray->world, spot, (Vec2){0, 0}, ray->filter, true).body != NO_BODY)
            return other;
    }
    return impact.normal;
}

static void try_ray(Probe *probe, BodyId id) {
    Ray *ray = (Ray *)probe;
    Convex shape = body_convex(body_at(ray->world, id));
    double tolerance = tolerance_at(probe->box.min);
    Impact impact = {0, {0, 0}};
    Difference gap;
    difference_of(&gap, convex_box(probe->box), shape);
    if (difference_cast(&gap, probe->delta, tolerance, &impact)) {
        if (!ray->plain) impact.normal = open_normal(ray, shape, tolerance, impact);
    } else if (difference_separation(&gap, (Vec2){0, 0}).distance < -tolerance
                   ? !ray->plain
                   : ray->plain || !enters_seam(ray, shape, tolerance, &impact)) {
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
