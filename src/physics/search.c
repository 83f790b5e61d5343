#include "physics/search.h"

#include "physics/shape.h"

static unsigned kind_of(const Shape *shape, const Body *body) {
    if (shape->sensor) return KIND_SENSOR;
    if (body->def.type == BODY_STATIC) return KIND_STATIC;
    if (body->def.type == BODY_KINEMATIC) return KIND_KINEMATIC;
    return body_sleeps(body) ? KIND_ASLEEP : KIND_AWAKE;
}

void shape_unhash(World *world, ShapeId id) {
    world->static_version += world->hash.items.items[id].kind == KIND_STATIC;
    hash_remove(&world->hash, id);
}

void body_rehash(World *world, BodyId id) {
    const Body *body = body_at(world, id);
    body_place(world, id);
    for (ShapeId at = body->first_shape; at != NO_SHAPE; at = shape_at(world, at)->next) {
        const Shape *shape = shape_at(world, at);
        unsigned kind = kind_of(shape, body);
        if (kind == KIND_AWAKE && world->hash_is_stale) {
            shape_unhash(world, at);
            continue;
        }
        world->static_version += ((kind | world->hash.items.items[at].kind) & KIND_STATIC) != 0;
        if (kind == KIND_KINEMATIC) world->kinematic_layers |= (uint64_t)1 << shape->layer;
        hash_put(&world->hash, &world->pool, at, kind, shape->layer, convex_bounds(shape->convex));
    }
}

static void visit_bounds(const World *world, Probe *probe) {
    Aabb whole = aabb_swept(probe->box, probe->delta);
    Vec2 low = world->def.bounds_position, high = vec2_add(low, world->def.bounds_size);
    if (whole.min.x <= low.x) probe->visit(probe, BOUND_LEFT);
    if (whole.max.x >= high.x) probe->visit(probe, BOUND_RIGHT);
    if (whole.min.y <= low.y) probe->visit(probe, BOUND_TOP);
    if (whole.max.y >= high.y) probe->visit(probe, BOUND_BOTTOM);
}

void world_file_movers(World *world) {
    for (uint32_t i = 0; i < world->unfiled.count; i++) {
        BodyId id = world->unfiled.items[i];
        body_at(world, id)->unfiled = false;
        if (!body_at(world, id)->removed) body_rehash(world, id);
    }
    world->unfiled.count = 0;
    world->unfiled_layers = 0;
}

void world_search(World *world, Probe *probe) {
    if (probe->kinds & KIND_KINEMATIC && world->unfiled_layers & ~probe->ignore)
        world_file_movers(world);
    if (probe->kinds & KIND_AWAKE && world->hash_is_stale) {
        world->hash_is_stale = false;
        for (uint32_t i = 0; i < world->awake.count; i++) body_rehash(world, world->awake.items[i]);
    }
    bool wants_bounds = probe->kinds & KIND_BOUNDS && !(probe->ignore >> LAYER_BOUNDS & 1);
    if (wants_bounds && world->def.bounded) visit_bounds(world, probe);
    hash_search(&world->hash, probe);
}

typedef struct Gathering {
    Probe probe;
    World *world;
} Gathering;

static void gather_body(Probe *probe, ShapeId id) {
    World *world = ((Gathering *)probe)->world;
    (void)array_push(&world->pool, &world->found, shape_at(world, id)->body);
}

void world_gather(World *world, unsigned kinds, Aabb box, Vec2 delta) {
    Gathering gathering = {{box, delta, 1, kinds, gather_body, 0}, world};
    world_search(world, &gathering.probe);
}

void world_sort_found(World *world, uint32_t first) {
    uint32_t count = world->found.count - first;
    if (count < 2 || !array_reserve(&world->pool, &world->keys, count)) return;
    BodyId *ids = world->found.items + first;
    uint64_t *keys = world->keys.items;
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = (uint64_t)body_at(world, ids[i])->order << 32 | ids[i];
    }
    sort_keys(keys, count);
    world->found.count = first;
    for (uint32_t i = 0; i < count; i++) {
        if (i > 0 && keys[i] == keys[i - 1]) continue;
        world->found.items[world->found.count++] = (BodyId)keys[i];
    }
}
