#include "physics/dynamics/pipeline.h"

#include "physics/dynamics/sleep.h"
#include "physics/events.h"

/* Contacts are only as stiff as a quarter of this allows. */
#define SUBSTEP_RATE 480.0
/* A longer dt is taken in parts, for paths are planned as straight lines. */
#define LONGEST_PART (1.0 / 50)
/* So is a step in which a kinematic body turns by more radians than this, up to a limit. */
#define LARGEST_TURN 0.1
#define TURN_PART_LIMIT 64
#define SHORTEST_STEP 1e-9
/* Sleep is considered once in this many steps. */
#define SLEEP_INTERVAL 8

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
    array_free(pool, &step->sims);
    array_free(pool, &step->groups);
    array_free(pool, &step->accounts);
    array_free(pool, &step->whirls);
    array_free(pool, &step->nearby);
    array_free(pool, &step->slots);
    array_free(pool, &step->motions);
    array_free(pool, &step->kicks);
    array_free(pool, &step->spins);
    array_free(pool, &step->batches);
    array_free(pool, &step->arms);
    array_free(pool, &step->turn_notes);
    array_free(pool, &step->bounces);
    array_free(pool, &step->notes);
    array_free(pool, &step->order);
    array_free(pool, &step->homes);
    array_free(pool, &step->stirred);
    array_free(pool, &step->strays);
    array_free(pool, &step->goals);
    array_release(pool, step, sizeof *step);
}

/* Has the hash file moved kinematic bodies under their whole paths, which may wake others. */
static void spread_moved(World *world) {
    world_file_movers(world);
    for (uint32_t i = 0; i < world->moved.count; i++) {
        BodyId id = world->moved.items[i];
        Body *body = body_at(world, id);
        if (body->def.sensor) continue;
        int left = world->step->parts_left;
        Vec2 back = vec2_scale(body->motion, -1), ahead = vec2_scale(body->motion, left);
        double swing =
            body->def.extras ? swing_for(body_turn(body), body_geometry(body)->swing) : 0;
        wake_near(world, id, back, 0.25 + swing);
        Aabb path = aabb_swept(aabb_swept(aabb_grown(body_bounds(body), swing), back), ahead);
        hash_put(&world->hash, &world->pool, id, KIND_KINEMATIC, body->def.layer, path);
    }
}

static bool step_part(World *world) {
    Step *step = world->step;
    step->serial++;
    step->any_deep = false;
    spread_moved(world);
    bool found = predict_step(world);
    if (found) {
        batches_solve(world);
        step->impulse_scale = 1;
        report_contacts(world);
        finalize_bodies(world);
        energy_clamp(world);
        solve_continuous(world);
        report_lost_touches(world);
        if (world->sensor_count) sensors_follow_step(world);
        if (step->any_still && step->serial % SLEEP_INTERVAL == 0) sleep_still_groups(world);
    }
    for (uint32_t i = 0; i < world->moved.count; i++) {
        Body *body = body_at(world, world->moved.items[i]);
        body->slot = 0;
        if (body->def.extras) body_geometry(body)->rider_slot = 0;
    }
    return found;
}

/* Runs the parts of a long step, with each moved kinematic body making a share of its motion. */
static void step_in_parts(World *world, int parts) {
    Step *step = world->step;
    const IndexList *moved = &world->moved;
    if (!array_reserve(&world->pool, &step->goals, moved->count)) return;
    for (uint32_t i = 0; i < moved->count; i++) {
        Body *body = body_at(world, moved->items[i]);
        step->goals.items[i] = (Goal){body->def.position, def_extras(&body->def)->angle};
        if (body->def.extras) body_geometry(body)->turn /= parts;
        body->motion = vec2_scale(body->motion, 1.0 / parts);
    }
    bool going = true;
    while (parts-- > 0) {
        for (uint32_t i = 0; i < moved->count; i++) {
            Body *body = body_at(world, moved->items[i]);
            Goal goal = step->goals.items[i];
            body->def.position = vec2_sub(goal.position, vec2_scale(body->motion, parts));
            if (body_turn(body) != 0)
                geometry_set_angle(body_geometry(body), goal.angle - body_turn(body) * parts);
        }
        step->parts_left = parts;
        going = going && step_part(world);
    }
}

/* Drops the motion that is too old to be felt. Returns the parts that the rest needs. */
static int review_motion(const World *world) {
    double largest = 0;
    for (uint32_t i = 0; i < world->moved.count; i++) {
        Body *body = body_at(world, world->moved.items[i]);
        if (world->tick - body->moved_tick > 1) body_forget_motion(body);
        if (body->def.shape != SHAPE_CIRCLE && !body->def.sensor)
            largest = greater(largest, fabs(body_turn(body)));
    }
    return (int)lesser(ceil(largest / LARGEST_TURN), TURN_PART_LIMIT);
}

/* Sets the length of a part and of a substep. Returns the number of parts. */
static int divide_time(Step *step, double dt, int least_parts) {
    int parts = (int)greater(ceil(dt / LONGEST_PART), least_parts);
    double last_substep = step->substep;
    step->dt = dt / parts;
    step->rate = 1 / step->dt;
    step->substeps = (int)ceil(step->dt * SUBSTEP_RATE * (1 - 1e-9));
    step->substep = step->dt / step->substeps;
    step->impulse_scale = (float)(step->substep / last_substep);
    return parts;
}

void world_step(World *world, double dt) {
    sensors_catch_up(world);
    if (dt < SHORTEST_STEP) return;
    world->last_dt = dt;
    if (world->dynamic_count)
        step_in_parts(world, divide_time(world->step, dt, review_motion(world)));
    while (world->moved.count) {
        BodyId id = world->moved.items[world->moved.count - 1];
        body_delist(world, &world->moved, id);
        if (world->dynamic_count) body_rehash(world, id);
    }
}
