#include "physics/dynamics/pipeline.h"
#include "physics/dynamics/sleep.h"
#include "physics/events.h"
#include "physics/state.h"

/* Thick enough to act as a half-plane, and thin enough to keep its face exact to 1e-9 px. */
#define BOUND_THICKNESS 0x1p22

static void place_bounds(World *world) {
    const double thick = BOUND_THICKNESS;
    Vec2 at = world->def.bounds_position, size = world->def.bounds_size;
    Vec2 upright = {thick, size.y + 2 * thick}, level = {size.x + 2 * thick, thick};
    const Vec2 places[BOUND_COUNT][2] = {
        [BOUND_LEFT] = {{at.x - thick, at.y - thick}, upright},
        [BOUND_RIGHT] = {{at.x + size.x, at.y - thick}, upright},
        [BOUND_TOP] = {{at.x - thick, at.y - thick}, level},
        [BOUND_BOTTOM] = {{at.x - thick, at.y + size.y}, level},
    };
    for (BodyId id = 0; id < BOUND_COUNT; id++) {
        body_at(world, id)->def.position = places[id][0];
        body_at(world, id)->def.size = places[id][1];
    }
}

World *world_create(Arena *arena, const WorldDef *def) {
    World *world = arena_alloc(arena, sizeof *world);
    if (!world) return NULL;
    *world = (World){.def = *def,
                     .pool = {arena, sizeof *world, false},
                     .first_free = NO_BODY,
                     .hash_is_stale = true};
    world->step = step_create(&world->pool);
    BodyDef bound = body_defaults(SHAPE_BOX);
    bound.layer = LAYER_BOUNDS;
    bound.hidden = true;
    for (int i = 0; i < BOUND_COUNT && world->step; i++) body_create(world, &bound);
    if (!world->step || world->bodies.count < BOUND_COUNT) {
        world_destroy(world);
        return NULL;
    }
    place_bounds(world);
    return world;
}

void world_destroy(World *world) {
    Pool *pool = &world->pool;
    IndexList *lists[] = {&world->order,   &world->listed, &world->unfiled,
                          &world->awake,   &world->moved,  &world->unsensed,
                          &world->retired, &world->found,  &world->jammed};
    for (size_t i = 0; i < sizeof lists / sizeof(IndexList *); i++) array_free(pool, lists[i]);
    for (BodyId id = 0; id < world->bodies.count; id++)
        geometry_destroy(pool, body_geometry(body_at(world, id)));
    array_free(pool, &world->bodies);
    array_free(pool, &world->old_events);
    array_free(pool, &world->events);
    array_free(pool, &world->keys);
    hash_free(&world->hash, pool);
    contacts_free(&world->touches, pool);
    step_destroy(world->step, pool);
    arena_free(pool->arena, world);
}

const WorldDef *world_def(const World *world) {
    return &world->def;
}

void world_set(World *world, const WorldDef *def) {
    WorldDef old = world->def;
    bool new_bounds = old.bounded != def->bounded ||
                      vec2_differ(old.bounds_size, def->bounds_size) ||
                      vec2_differ(old.bounds_position, def->bounds_position);
    if (!new_bounds && !vec2_differ(old.gravity, def->gravity) && old.sleep == def->sleep) return;
    world->def = *def;
    if (new_bounds) place_bounds(world);
    for (BodyId id = BOUND_COUNT; id < world->bodies.count; id++) {
        if (body_at(world, id)->removed) continue;
        body_wake(world, id);
        if (new_bounds && body_at(world, id)->def.sensor) sensors_defer(world, id);
    }
}

void world_set_tick(World *world, uint32_t tick) {
    if (tick == world->tick) return;
    events_age(world, tick - world->tick);
    world->tick = tick;
}

void world_close_order_holes(World *world) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < world->order.count; i++) {
        BodyId id = world->order.items[i];
        if (id == NO_BODY) continue;
        body_at(world, id)->order = kept;
        world->order.items[kept++] = id;
    }
    world->order.count = kept;
    world->order_holes = 0;
}

BodyList world_bodies(World *world) {
    if (!world->is_listed) {
        world->listed.count = 0;
        for (uint32_t i = BOUND_COUNT; i < world->order.count; i++) {
            BodyId id = world->order.items[i];
            if (id != NO_BODY && !body_at(world, id)->removed)
                world->listed.items[world->listed.count++] = id;
        }
    }
    world->is_listed = true;
    return (BodyList){world->listed.items, world->listed.count};
}

bool world_reorder(World *world, BodyList list) {
    if (list.count != world_bodies(world).count) return false;
    uint32_t good = 0;
    for (; good < list.count; good++) {
        BodyId id = list.ids[good];
        if (id < BOUND_COUNT || id >= world->bodies.count) break;
        if (body_at(world, id)->removed || body_at(world, id)->marked) break;
        body_at(world, id)->marked = true;
    }
    for (uint32_t i = 0; i < good; i++) body_at(world, list.ids[i])->marked = false;
    if (good < list.count) return false;
    for (uint32_t i = BOUND_COUNT, next = 0; next < list.count; i++) {
        BodyId *place = &world->order.items[i];
        if (*place != NO_BODY && !body_at(world, *place)->removed) *place = list.ids[next++];
    }
    world_close_order_holes(world);
    world->is_listed = false;
    return true;
}

bool world_take_starved(World *world) {
    bool starved = world->pool.starved;
    world->pool.starved = false;
    return starved;
}

size_t world_bytes(const World *world) {
    return world->pool.bytes;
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

static void gather_body(Probe *probe, BodyId id) {
    World *world = ((Gathering *)probe)->world;
    (void)array_push(&world->pool, &world->found, id);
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
