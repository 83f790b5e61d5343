#include "physics/search.h"

#include "physics/shape.h"

/* How many searches after a step read through the awake bodies before those are put in the hash. */
#define MOST_SCANS 12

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

/* Whether the probe comes near a body, which need not be placed. */
static bool passes_near(const Probe *probe, Aabb whole, const Body *body) {
    Vec2 centre = body_centre(body);
    Aabb box = aabb_grown((Aabb){centre, centre}, body->reach * 1.001 + tolerance_at(centre));
    if (!aabb_meets(box, whole)) return false;
    Aabb apart = rounded_difference(convex_box(probe->box), convex_box(box)).core;
    double enter = 0, leave = probe->limit;
    return slab_clip(apart.min.x, apart.max.x, probe->delta.x, &enter, &leave) &&
           slab_clip(apart.min.y, apart.max.y, probe->delta.y, &enter, &leave);
}

static void scan_awake(World *world, Probe *probe) {
    Aabb whole = aabb_swept(probe->box, probe->delta);
    Aabb positions = aabb_grown(whole, world->largest_reach + tolerance_at(whole.min));
    for (uint32_t i = 0; i < world->awake.count; i++) {
        BodyId id = world->awake.items[i];
        const Body *body = body_at(world, id);
        if (!aabb_meets(positions, (Aabb){body->def.position, body->def.position}) ||
            !passes_near(probe, whole, body))
            continue;
        body_place(world, id);
        for (const Shape *shape = body_first_shape(world, body); shape;
             shape = shape_next(world, shape)) {
            bool is_wanted = !shape->sensor && !(probe->ignore >> shape->layer & 1);
            if (is_wanted && aabb_meets(convex_bounds(shape->convex), whole))
                probe->visit(probe, shape_id(world, shape));
        }
    }
}

/* Searches while the hash is out of date for the awake bodies. Bringing it up to date costs as much
 * as many scans of them, so that waits until this step has had that many searches. */
static void search_after_step(World *world, Probe *probe) {
    if (world->scanned_step != world->dynamics.serial) world->scan_count = 0;
    world->scanned_step = world->dynamics.serial;
    /* A search that is made from within another must not change the hash. */
    if (++world->scan_count > MOST_SCANS && !world->is_scanning) {
        world->hash_is_stale = false;
        for (uint32_t i = 0; i < world->awake.count; i++) body_rehash(world, world->awake.items[i]);
        hash_search(&world->hash, probe);
        return;
    }
    bool was_scanning = world->is_scanning;
    world->is_scanning = true;
    hash_search_kinds(&world->hash, probe, probe->kinds & ~(unsigned)KIND_AWAKE);
    scan_awake(world, probe);
    world->is_scanning = was_scanning;
}

void world_search(World *world, Probe *probe) {
    if (probe->kinds & KIND_KINEMATIC && world->unfiled_layers & ~probe->ignore)
        world_file_movers(world);
    bool wants_bounds = probe->kinds & KIND_BOUNDS && !(probe->ignore >> LAYER_BOUNDS & 1);
    if (wants_bounds && world->def.bounded) visit_bounds(world, probe);
    if (probe->kinds & KIND_AWAKE && world->hash_is_stale) {
        search_after_step(world, probe);
    } else {
        hash_search(&world->hash, probe);
    }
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
