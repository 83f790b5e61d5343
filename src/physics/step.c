#include "physics/step.h"

#include "physics/events.h"
#include "physics/sleep.h"

/* Contacts are only as stiff as a quarter of this allows. */
#define SUBSTEP_RATE 480.0
/* A longer dt is taken in parts, for paths are planned as straight lines. */
#define LONGEST_PART (1.0 / 50)
#define SHORTEST_STEP 1e-9
/* Sleep is considered once in this many steps. */
#define SLEEP_INTERVAL 8
/* Pixels a second. A body that nothing holds must be far slower, or it is merely drifting. */
#define STILL_SPEED 1.0
#define DRIFT_SPEED 0.01

static bool has_path(VectorPath path) {
#ifdef __x86_64__
    return path != PATH_AVX2 || __builtin_cpu_supports("avx2");
#else
    return path == PATH_PORTABLE;
#endif
}

bool world_use_path(World *world, VectorPath path) {
    if (has_path(path)) world->step->path = path;
    return has_path(path);
}

Step *step_create(Pool *pool) {
    Step *step = arena_alloc(pool->arena, sizeof *step);
    if (!step) return NULL;
    pool->bytes += sizeof *step;
    *step = (Step){.path = PATH_COUNT - 1, .substep = 1 / SUBSTEP_RATE};
    while (!has_path(step->path)) step->path--;
    return step;
}

void step_destroy(Step *step, Pool *pool) {
    if (!step) return;
    grid_free(&step->grid, pool);
    array_free(pool, &step->nearby);
    array_free(pool, &step->slots);
    array_free(pool, &step->motions);
    array_free(pool, &step->kicks);
    array_free(pool, &step->batches);
    array_free(pool, &step->bounces);
    array_free(pool, &step->notes);
    array_free(pool, &step->order);
    array_free(pool, &step->strays);
    array_free(pool, &step->goals);
    array_release(pool, step, sizeof *step);
}

/* Half is taken before a step and half after, so that the distance is right to second order. */
static void apply_half_drag(Body *body, double dt) {
    if (body->def.drag == 0) return;
    body->def.velocity = vec2_scale(body->def.velocity, exp(-body->def.drag * dt / 2));
}

static void plan(const World *world, Body *body, double dt) {
    apply_half_drag(body, dt);
    Vec2 mean = vec2_add(body->def.velocity, vec2_scale(body_gravity(world, body), dt / 2));
    body->motion = vec2_scale(mean, dt);
    /* The faster it goes, the further off its path a neighbour's collision can leave it. */
    double girth = body_girth(body);
    body->margin = (float)(lesser(0.5, girth / 32) + lesser(vec2_extent(body->motion), girth) / 4);
}

/* Has the hash file moved kinematic bodies under their whole paths, which may wake others. */
static void spread_moved(World *world) {
    for (uint32_t i = 0; i < world->moved.count; i++) {
        BodyId id = world->moved.items[i];
        Body *body = body_at(world, id);
        if (world->tick - body->moved_tick > 1) body->motion = (Vec2){0, 0};
        if (body->def.sensor) continue;
        Vec2 back = vec2_scale(body->motion, -1);
        wake_near(world, id, back);
        Vec2 ahead = vec2_scale(body->motion, world->step->parts_left);
        Aabb path = aabb_swept(aabb_swept(body_bounds(body), back), ahead);
        hash_put(&world->hash, &world->pool, id, KIND_KINEMATIC, path);
    }
}

/* Whether a body may be near anything static or kinematic: a quick test for open space. */
static bool may_meet_fixed(const World *world, Aabb reach) {
    Vec2 low = world->def.bounds_position, high = vec2_add(low, world->def.bounds_size);
    if (world->hash.kinds & KINDS_BLOCKING) return true;
    return world->def.bounded && ((reach.min.x <= low.x) | (reach.min.y <= low.y) |
                                  (reach.max.x >= high.x) | (reach.max.y >= high.y));
}

/* Plans every awake body's path and finds its contacts. False if there is no memory. */
static bool find_contacts(World *world) {
    Step *step = world->step;
    /* Waking adds to the list, so it must be done before anything is sized by it. */
    bool has_sleepers = world->awake.count < world->dynamic_count;
    for (uint32_t i = 0; has_sleepers && i < world->awake.count; i++) {
        Body *body = body_at(world, world->awake.items[i]);
        plan(world, body, step->dt);
        wake_near(world, world->awake.items[i], body->motion);
    }
    if (!batches_begin(world) || !grid_begin(&step->grid, &world->pool, world->awake.count) ||
        !array_reserve(&world->pool, &step->strays, world->awake.count)) {
        return false;
    }
    for (uint32_t i = 0; i < world->awake.count; i++) {
        BodyId id = world->awake.items[i];
        Body *body = body_at(world, id);
        if (!has_sleepers) plan(world, body, step->dt);
        if (body->def.sensor) continue;
        Aabb reach = body_reach(body);
        grid_add(&step->grid, id, reach);
        if (may_meet_fixed(world, reach)) contacts_find_fixed(world, id);
    }
    if (grid_build(&step->grid, &world->pool)) contacts_find_dynamic(world);
    return !world->pool.starved;
}

/* Takes a body's velocity and path from the solver. */
static void take_result(World *world, BodyId id, Body *body) {
    Step *step = world->step;
    const Slot *slot = &step->slots.items[body->slot];
    Motion motion = step->motions.items[body->slot];
    Vec2 lag = vec2_scale(body_gravity(world, body), slot->supported ? 0 : step->substep / 2);
    /* Adding zero turns -0 into 0: the vector paths skip different work, which shows only there. */
    body->def.velocity = vec2_add((Vec2){motion.vx + 0.0F, motion.vy + 0.0F}, lag);
    Vec2 path = {motion.dx + 0.0F, motion.dy + 0.0F};
    double strayed = vec2_extent(vec2_sub(path, body->motion));
    body->motion = path;
    step->strays.items[step->strays.count] = (Stray){id, strayed > body_girth(body)};
    step->strays.count += slot->sunk || strayed > body->margin;
    body->supported = slot->supported;
    if (slot->supported) body->dropping = false;
}

static void time_rest(World *world, Body *body) {
    double dt = world->step->dt, limit = lesser(STILL_SPEED, body_girth(body) / 8);
    if (!body->supported) limit = vec2_is_zero(body_gravity(world, body)) ? DRIFT_SPEED : 0;
    bool still = vec2_extent(body->def.velocity) < limit && vec2_extent(body->motion) < limit * dt;
    body->rest = still && body->carrier == NO_BODY ? body->rest + (float)dt : 0;
    world->step->any_still |= body->rest >= SLEEP_DELAY;
}

static void move_bodies(World *world) {
    Step *step = world->step;
    step->strays.count = 0;
    step->any_still = false;
    for (uint32_t i = 0; i < world->awake.count; i++) {
        BodyId id = world->awake.items[i];
        Body *body = body_at(world, id);
        if (body->slot && step->slots.items[body->slot].pressed) {
            take_result(world, id, body);
        } else {
            /* Untouched, it keeps the precision of doubles. */
            Vec2 kick = vec2_scale(body_gravity(world, body), step->dt);
            body->def.velocity = vec2_add(body->def.velocity, kick);
            body->supported = false;
        }
        apply_half_drag(body, step->dt);
        body->def.velocity = vec2_within_limit(body->def.velocity);
        body_advance(world, body, vec2_add(body->def.position, body->motion));
        if (world->def.sleep) time_rest(world, body);
        body->rode = body->carrier != NO_BODY;
        if (step->parts_left == 0) body->carrier = NO_BODY;
    }
    world->hash_is_stale = true;
}

static void sense_bodies(World *world) {
    const IndexList *awake = &world->awake;
    for (uint32_t i = 0; i < awake->count; i++) {
        if (body_def(world, awake->items[i])->sensor) body_rehash(world, awake->items[i]);
    }
    for (uint32_t i = 0; i < awake->count; i++) {
        Body *body = body_at(world, awake->items[i]);
        sensors_sweep(world, awake->items[i], body->motion, true);
        body->marked = true;
    }
    for (uint32_t i = 0; i < awake->count; i++) body_at(world, awake->items[i])->marked = false;
}

static bool step_part(World *world) {
    Step *step = world->step;
    step->serial++;
    spread_moved(world);
    bool found = find_contacts(world);
    if (found) {
        batches_solve(world);
        step->impulse_scale = 1;
        batches_report(world);
        move_bodies(world);
        guard_strays(world);
        batches_end_lost_touches(world);
        if (world->sensor_count) sense_bodies(world);
        if (step->any_still && step->serial % SLEEP_INTERVAL == 0) sleep_still_groups(world);
    }
    for (uint32_t i = 1; i < step->slots.count; i++)
        body_at(world, step->slots.items[i].id)->slot = 0;
    step->slots.count = 0;
    return found;
}

/* Runs the parts of a long step, with each moved kinematic body making a share of its motion. */
static void step_in_parts(World *world, int parts) {
    Step *step = world->step;
    const IndexList *moved = &world->moved;
    if (!array_reserve(&world->pool, &step->goals, moved->count)) return;
    for (uint32_t i = 0; i < moved->count; i++) {
        Body *body = body_at(world, moved->items[i]);
        step->goals.items[i] = body->def.position;
        body->motion = vec2_scale(body->motion, 1.0 / parts);
    }
    bool going = true;
    while (parts-- > 0) {
        for (uint32_t i = 0; i < moved->count; i++) {
            Body *body = body_at(world, moved->items[i]);
            body->def.position = vec2_sub(step->goals.items[i], vec2_scale(body->motion, parts));
        }
        step->parts_left = parts;
        going = going && step_part(world);
    }
}

/* Sets the length of a part and of a substep. Returns the number of parts. */
static int divide_time(Step *step, double dt) {
    int parts = (int)ceil(dt / LONGEST_PART);
    double last_substep = step->substep;
    step->dt = dt / parts;
    step->substeps = (int)ceil(step->dt * SUBSTEP_RATE * (1 - 1e-9));
    step->substep = step->dt / step->substeps;
    step->impulse_scale = (float)(step->substep / last_substep);
    return parts;
}

void world_step(World *world, double dt) {
    sensors_catch_up(world);
    if (dt < SHORTEST_STEP) return;
    world->last_dt = dt;
    if (world->dynamic_count) step_in_parts(world, divide_time(world->step, dt));
    while (world->moved.count) {
        BodyId id = world->moved.items[world->moved.count - 1];
        body_delist(world, &world->moved, id);
        if (world->dynamic_count) body_rehash(world, id);
    }
}
