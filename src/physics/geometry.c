#include "physics/geometry.h"

#include "core/polygon.h"

OutlineDef outline_of_body(const BodyDef *body) {
    const BodyExtras *extras = def_extras(body);
    OutlineDef outline = {.kind = body->shape};
    if (body->shape == SHAPE_POLYGON || body->shape == SHAPE_CHAIN) {
        outline.points = extras->points;
        outline.point_count = extras->point_count;
        outline.loop = extras->loop;
    } else {
        outline.size = body->size;
    }
    return outline;
}

OutlineDef outline_of_part(const BodyDef *body, const PartDef *part) {
    Vec2 pivot = vec2_add(part->position, outline_pivot(part->shape, part->size));
    return (OutlineDef){.kind = part->shape,
                        .size = part->size,
                        .points = part->points,
                        .point_count = part->shape == SHAPE_POLYGON ? part->point_count : 0,
                        .offset = vec2_sub(pivot, outline_pivot(body->shape, body->size)),
                        .angle = part->angle};
}

bool outlines_are_equal(const OutlineDef *a, const OutlineDef *b) {
    if (a->kind != b->kind || vec2_differ(a->size, b->size) || a->point_count != b->point_count ||
        a->loop != b->loop || vec2_differ(a->offset, b->offset) || a->angle != b->angle) {
        return false;
    }
    for (int i = 0; i < a->point_count && a->points != b->points; i++) {
        if (vec2_differ(a->points[i], b->points[i])) return false;
    }
    return true;
}

typedef struct Builder {
    World *world;
    const OutlineDef *outline;
    Vec2 rotation;
    bool failed;
} Builder;

/* Appends a piece. `edges` and the centroid of `mass` are relative to the outline's own pivot. */
static void add_piece(Builder *builder, const Edge *edges, int count, double radius, MassData mass,
                      uint32_t cuts) {
    World *world = builder->world;
    size_t float_bytes = ((size_t)count + 1) * sizeof(FloatEdge);
    size_t bytes = sizeof(Geometry) + float_bytes + 2 * (size_t)count * sizeof(Edge);
    Geometry *geometry = NULL;
    if (!builder->failed && array_reserve(&world->pool, &world->built, world->built.count + 1))
        geometry = arena_alloc(world->pool.arena, bytes);
    if (!geometry) {
        builder->failed = world->pool.starved = true;
        return;
    }
    world->pool.bytes += bytes;
    world->built.items[world->built.count++] = geometry;

    Edge *local = (Edge *)((char *)geometry + sizeof(Geometry) + float_bytes);
    bool is_upright = builder->outline->kind != SHAPE_POLYGON;
    for (int i = 0; i < count; i++) {
        local[i] = (Edge){vec2_turned(edges[i].start, builder->rotation),
                          vec2_turned(edges[i].normal, builder->rotation)};
        is_upright &= vec2_is_axis_aligned(local[i].normal);
    }
    mass.centroid = vec2_turned(mass.centroid, builder->rotation);
    *geometry = (Geometry){.local = {local, count},
                           .turned = {local + count, count},
                           .cuts = cuts,
                           .bytes = (uint32_t)bytes,
                           .mass = mass,
                           .radius = radius,
                           .is_upright = is_upright};
    geometry_shift(geometry, builder->outline->offset);
}

static void add_convex_polygon(void *builder, const Vec2 *corners, int count, uint32_t cuts) {
    Edge edges[POINT_LIMIT];
    hull_trace(corners, count, edges);
    add_piece(builder, edges, count, 0, hull_mass((Hull){edges, count}), cuts);
}

static void add_box(Builder *builder, Vec2 size) {
    Edge edges[4];
    box_edges((Aabb){vec2_scale(size, -0.5), vec2_scale(size, 0.5)}, edges);
    add_piece(builder, edges, 4, 0, box_mass(size), 0);
}

/* A square one is a circle. */
static void add_capsule(Builder *builder, Vec2 size) {
    double radius = lesser(size.x, size.y) / 2;
    Vec2 end = {size.x / 2 - radius, size.y / 2 - radius};
    int count = vec2_is_zero(end) ? 1 : 2;
    Edge edges[2];
    hull_trace((Vec2[]){vec2_scale(end, -1), end}, count, edges);
    add_piece(builder, edges, count, radius, capsule_mass(2 * vec2_extent(end), radius), 0);
}

/* A point that all but repeats the one before it makes no segment. */
static void add_chain(Builder *builder, const Vec2 *points, int count, bool loop) {
    Vec2 ends[2] = {points[0]};
    for (int i = 1; i < count + loop && !builder->failed; i++) {
        ends[1] = points[i < count ? i : 0];
        double length = vec2_distance(ends[0], ends[1]);
        if (length < SMALLEST_SIZE) continue;
        Edge edges[2];
        hull_trace(ends, 2, edges);
        Vec2 middle = vec2_scale(vec2_add(ends[0], ends[1]), 0.5);
        add_piece(builder, edges, 2, 0, (MassData){.centroid = middle, .min_extent = length}, 0);
        ends[0] = ends[1];
    }
}

bool geometry_build(World *world, const OutlineDef *outline) {
    Builder builder = {world, outline, rotation_at(outline->angle), false};
    world->built.count = 0;
    switch (outline->kind) {
    case SHAPE_BOX:
        add_box(&builder, outline->size);
        break;
    case SHAPE_CIRCLE:
        add_capsule(&builder, (Vec2){2 * outline->size.x, 2 * outline->size.x});
        break;
    case SHAPE_CAPSULE:
        add_capsule(&builder, outline->size);
        break;
    case SHAPE_POLYGON:
        polygon_split(outline->points, outline->point_count, POINT_LIMIT, add_convex_polygon,
                      &builder);
        break;
    case SHAPE_CHAIN:
        add_chain(&builder, outline->points, outline->point_count, outline->loop);
        break;
    }
    if (builder.failed) geometry_discard_built(world);
    return !builder.failed;
}

void geometry_discard_built(World *world) {
    while (world->built.count)
        geometry_free(&world->pool, world->built.items[--world->built.count]);
}

void geometry_shift(Geometry *geometry, Vec2 by) {
    Edge *local = (Edge *)geometry->local.edges;
    for (int i = 0; i < geometry->local.count; i++) local[i].start = vec2_add(local[i].start, by);
    geometry->mass.centroid = vec2_add(geometry->mass.centroid, by);
    geometry->rotation = (Vec2){0, 0}; /* No angle has this, so the piece will be turned again. */
}

double geometry_centre_on(Geometry *geometry, Vec2 centroid) {
    double farthest = 0;
    for (int i = 0; i < geometry->local.count; i++) {
        Edge edge = geometry->local.edges[i];
        Vec2 start = vec2_sub(edge.start, centroid);
        geometry->edges[i] =
            (FloatEdge){(float)start.x, (float)start.y, (float)edge.normal.x, (float)edge.normal.y};
        farthest = greater(farthest, vec2_dot(start, start));
    }
    geometry->edges[geometry->local.count] = geometry->edges[0];
    return sqrt(farthest) + geometry->radius;
}

void geometry_free(Pool *pool, Geometry *geometry) {
    if (geometry) array_release(pool, geometry, geometry->bytes);
}
