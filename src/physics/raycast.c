/* A ray that only grazes a shape does not hit it, unless it grazes another shape on its other side
 * at the same place. That one rule closes the seam between two tiles, the point where two tiles
 * meet at their corners, and the corners of a chain.
 *
 * Positions along a ray are distances from its start, in pixels. */
#include "physics/raycast.h"

#include "physics/collision/distance.h"
#include "physics/search.h"
#include "physics/shape.h"

#include <stdlib.h>

/* In multiples of the tolerance: how near the ray a shape's edge must be to graze it, and how far
 * apart along the ray two grazes may be and still close the way. */
#define GRAZE_DISTANCE 4
#define GRAZE_SLACK 8
/* Likewise: hits on one outline that are closer together than this are one hit. */
#define SAME_PLACE 512

typedef struct Ray {
    Probe probe;
    World *world;
    Vec2 from, direction;
    double length, tolerance;
    bool keeps_all;
    const Shape *struck; /* That of `hit`, or NULL. */
    Hit hit;
} Ray;

/* The stretch of a ray's line that a shape lies against. */
typedef struct Graze {
    int side; /* 1 if the shape is to the right of the ray on the screen, or else -1. */
    double start, end;
    Vec2 normal; /* Of the surface that faces the ray at `start`. */
} Graze;

static bool is_segment(const Convex *shape) {
    Vec2 size = vec2_sub(shape->core.max, shape->core.min);
    return shape->radius == 0 &&
           (shape->hull ? shape->hull->count == 2 : vec2_is_axis_aligned(size));
}

/* Of the two edges at corner `index`, the normal that faces the ray more squarely. */
static Vec2 facing_normal(const Ray *ray, const Edge *edges, int count, int index) {
    Vec2 best = vec2_scale(ray->direction, -1);
    double most = 0;
    for (int i = 0; i < count; i++) {
        Vec2 start = edges[i].start, end = edges[(i + 1) % count].start,
             corner = edges[index].start;
        if (vec2_differ(start, corner) == vec2_differ(end, corner)) continue;
        double facing = -vec2_dot(edges[i].normal, ray->direction);
        if (facing > most + 1e-9) {
            most = facing;
            best = edges[i].normal;
        }
    }
    return best;
}

/* False if the ray's line misses the shape, or goes through it. */
static bool find_graze(const Ray *ray, const Convex *shape, Graze *graze) {
    Vec2 right = {-ray->direction.y, ray->direction.x};
    double near = GRAZE_DISTANCE * ray->tolerance;
    double to_right = convex_support(shape, ray->from, right);
    double to_left = convex_support(shape, ray->from, vec2_scale(right, -1));
    if (fabs(lesser(to_left, to_right)) > near) return false;
    graze->side = to_right > to_left ? 1 : -1;
    /* A chain's segment that lies along the ray counts as solid below, or if upright, on the right.
     */
    if (greater(to_left, to_right) <= near)
        graze->side = (right.y != 0 ? right.y : right.x) > 0 ? 1 : -1;

    Edge edges[POINT_LIMIT];
    int count = convex_edges(shape, ray->from, edges), first = 0;
    graze->start = INFINITY;
    graze->end = -INFINITY;
    for (int i = 0; i < count || i == 0; i++) {
        if (graze->side * vec2_dot(edges[i].start, right) - shape->radius > near) continue;
        double along = vec2_dot(edges[i].start, ray->direction);
        if (along < graze->start) first = i;
        graze->start = lesser(graze->start, along);
        graze->end = greater(graze->end, along);
    }
    graze->normal = facing_normal(ray, edges, shape->radius > 0 ? 0 : count, first);
    return graze->start <= graze->end;
}

/* A search of the shapes at one point of a ray. */
typedef struct PointSearch {
    Probe probe;
    const Ray *ray;
    const Shape *shape;
    double along;
    int side;
    bool found;
} PointSearch;

static bool search_point(PointSearch search, Vec2 point, double reach,
                         void (*visit)(Probe *probe, ShapeId id)) {
    const Ray *ray = search.ray;
    search.probe = (Probe){aabb_grown((Aabb){point, point}, reach),
                           {0, 0},
                           1,
                           ray->probe.kinds,
                           visit,
                           ray->probe.ignore};
    world_search(ray->world, &search.probe);
    return search.found;
}

static void find_opposite_graze(Probe *probe, ShapeId id) {
    PointSearch *search = (PointSearch *)probe;
    double slack = GRAZE_SLACK * search->ray->tolerance;
    Graze graze;
    search->found |= find_graze(search->ray, &shape_at(search->ray->world, id)->convex, &graze) &&
                     graze.side != search->side && graze.start <= search->along + slack &&
                     graze.end >= greater(search->along - slack, slack);
}

/* Of two shapes that close the way, the one that begins later is hit. */
static bool is_pinched(const Ray *ray, const Convex *shape, Impact *impact) {
    double slack = GRAZE_SLACK * ray->tolerance;
    Graze graze;
    if (!find_graze(ray, shape, &graze) || graze.end < slack || graze.start > ray->length - slack)
        return false;
    double along = greater(graze.start, 0);
    *impact = (Impact){along / ray->length, graze.normal};
    return search_point((PointSearch){.ray = ray, .along = along, .side = graze.side},
                        vec2_add(ray->from, vec2_scale(ray->direction, along)), 2 * slack,
                        find_opposite_graze);
}

static void find_holder(Probe *probe, ShapeId id) {
    PointSearch *search = (PointSearch *)probe;
    const Shape *shape = shape_at(search->ray->world, id), *wanted = search->shape;
    if (wanted && (shape->body != wanted->body || shape->part != wanted->part)) return;
    search->found |= shape_holds_point(shape, probe->box.min);
}

/* Whether a point is inside the outline of `shape`; or if that is NULL, inside any. */
static bool is_inside(const Ray *ray, const Shape *shape, Vec2 point) {
    return search_point((PointSearch){.ray = ray, .shape = shape}, point, 0, find_holder);
}

/* A ray that strikes the very corner of a tile takes the normal of the face that is in the open. */
static Vec2 open_normal(const Ray *ray, const Convex *shape, Impact impact) {
    Vec2 at = vec2_scale(ray->probe.delta, impact.fraction);
    Edge edges[POINT_LIMIT];
    int count = shape->radius > 0 ? 0 : convex_edges(shape, ray->from, edges);
    for (int i = 0; i < count; i++) {
        if (vec2_extent(vec2_sub(at, edges[i].start)) > 2 * ray->tolerance) continue;
        Vec2 normal = impact.normal, other = edges[i].normal, inward = {normal.y, -normal.x};
        if (!vec2_differ(other, normal)) {
            other = edges[i ? i - 1 : count - 1].normal;
            inward = vec2_scale(inward, -1);
        }
        if (vec2_dot(other, ray->direction) >= 0) break;
        Vec2 outside = vec2_scale(vec2_add(normal, vec2_scale(inward, 16)), 4 * ray->tolerance);
        if (is_inside(ray, NULL, vec2_add(ray->from, vec2_add(edges[i].start, outside))))
            return other;
    }
    return impact.normal;
}

/* A segment has no inside, so the ray hits it by crossing it. A ray that starts on a segment hits
 * it only by going down through a floor, as one does that looks for the ground under a character.
 */
static bool crosses_segment(const Ray *ray, const Convex *shape, Impact *impact) {
    Edge edges[POINT_LIMIT];
    convex_edges(shape, ray->from, edges);
    Vec2 a = edges[0].start, b = edges[2].start;
    double side_a = vec2_cross(ray->direction, a), side_b = vec2_cross(ray->direction, b);
    double near = GRAZE_DISTANCE * ray->tolerance;
    if (lesser(side_a, side_b) >= -near || greater(side_a, side_b) <= near) return false;
    Vec2 way = vec2_scale(vec2_sub(b, a), (side_a > 0 ? -1 : 1) / vec2_distance(a, b));
    Vec2 normal = {-way.y, way.x};
    double room = -vec2_dot(a, normal), closing = -vec2_dot(ray->probe.delta, normal);
    double least_room = -normal.y >= fabs(normal.x) ? -ray->tolerance : ray->tolerance;
    if (room < least_room || closing <= room + ray->tolerance) return false;
    *impact = (Impact){greater(room / closing, 0), normal};
    return true;
}

static bool enters(const Ray *ray, const Convex *shape, Impact *impact) {
    if (is_segment(shape)) return crosses_segment(ray, shape, impact);
    if (!convex_cast(convex_circle(ray->from, 0), *shape, ray->probe.delta, ray->tolerance, impact))
        return false;
    if (impact->fraction <= ray->probe.limit) impact->normal = open_normal(ray, shape, *impact);
    return true;
}

/* Whether the ray was in the outline already, at its start or just before this piece. */
static bool comes_from_inside(const Ray *ray, const Shape *shape, double fraction) {
    if (!shape->is_piece || !shape->geometry->cuts) return false;
    if (is_inside(ray, shape, ray->from)) return true;
    Vec2 point = vec2_add(ray->from, vec2_scale(ray->probe.delta, fraction));
    Vec2 before = vec2_sub(point, vec2_scale(ray->direction, SAME_PLACE * ray->tolerance));
    return ray->keeps_all && fraction > 0 && is_inside(ray, shape, before);
}

static void try_shape(Probe *probe, ShapeId id) {
    Ray *ray = (Ray *)probe;
    World *world = ray->world;
    const Shape *shape = shape_at(world, id);
    Impact impact;
    bool is_entered = enters(ray, &shape->convex, &impact);
    if (!is_entered && !is_pinched(ray, &shape->convex, &impact)) return;
    /* A shape that the ray goes into counts before one that it only grazes at the same place. */
    double rank =
        impact.fraction + (is_entered ? 0 : GRAZE_DISTANCE * ray->tolerance / ray->length);
    if (rank > probe->limit || comes_from_inside(ray, shape, impact.fraction)) return;
    Vec2 point = vec2_add(ray->from, vec2_scale(probe->delta, impact.fraction));
    Hit hit = {shape->body, shape->part, point, impact.normal, impact.fraction};
    if (ray->keeps_all) {
        (void)array_push(&world->pool, &world->hits, hit);
        return;
    }
    if (ray->struck && rank == probe->limit && shape_is_older(world, ray->struck, shape)) return;
    probe->limit = rank;
    ray->struck = shape;
    ray->hit = hit;
}

static Ray cast(World *world, Vec2 from, Vec2 to, Filter filter, bool keeps_all) {
    Vec2 delta = vec2_sub(to, from);
    double length = vec2_length(delta), tolerance = tolerance_at(from);
    Aabb box = aabb_grown((Aabb){from, from}, GRAZE_DISTANCE * tolerance);
    Ray ray = {
        .probe = {box, delta, 1, kinds_of_filter(filter) | KIND_BOUNDS, try_shape, ~filter.layers},
        .world = world,
        .from = from,
        .length = length,
        .tolerance = tolerance,
        .keeps_all = keeps_all};
    if (length == 0) return ray;
    ray.direction = (Vec2){delta.x / length, delta.y / length};
    world_search(world, &ray.probe);
    return ray;
}

bool world_raycast(World *world, Vec2 from, Vec2 to, Filter filter, Hit *hit) {
    Ray ray = cast(world, from, to, filter, false);
    *hit = ray.hit;
    return ray.struck != NULL;
}

/* While the hits are sorted, each `body` holds the body's place in the creation order. */
static int nearest_first(const void *first, const void *second) {
    const Hit *a = first, *b = second;
    if (a->fraction != b->fraction) return a->fraction < b->fraction ? -1 : 1;
    if (a->body != b->body) return a->body < b->body ? -1 : 1;
    if (a->part != b->part) return a->part + 1 < b->part + 1 ? -1 : 1;
    if (a->normal.y != b->normal.y) return a->normal.y < b->normal.y ? -1 : 1;
    return (a->normal.x > b->normal.x) - (a->normal.x < b->normal.x);
}

/* Whether one of the first `count` hits is on the same outline at the same place, as happens where
 * two of its pieces meet. */
static bool is_repeat(const Hit *hits, uint32_t count, const Hit *hit, double slack) {
    for (uint32_t i = count; i-- > 0 && hit->fraction - hits[i].fraction <= slack;) {
        if (hits[i].body == hit->body && hits[i].part == hit->part) return true;
    }
    return false;
}

HitList world_raycast_all(World *world, Vec2 from, Vec2 to, Filter filter) {
    world->hits.count = 0;
    Ray ray = cast(world, from, to, filter, true);
    Hit *hits = world->hits.items;
    uint32_t count = world->hits.count, kept = 0;
    for (uint32_t i = 0; i < count; i++) hits[i].body = body_at(world, hits[i].body)->order;
    if (count > 1) qsort(hits, count, sizeof *hits, nearest_first);
    for (uint32_t i = 0; i < count; i++) {
        Hit hit = hits[i];
        hit.body = world->order.items[hit.body];
        if (!is_repeat(hits, kept, &hit, SAME_PLACE * ray.tolerance / ray.length))
            hits[kept++] = hit;
    }
    return (HitList){hits, kept};
}
