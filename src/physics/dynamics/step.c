#include "physics/dynamics/step.h"

#include "core/assert.h"
#include "physics/collision/hull.h"
#include "physics/dynamics/contact.h"
#include "physics/dynamics/regions.h"
#include "physics/dynamics/sleep.h"
#include "physics/dynamics/validate.h"
#include "physics/joint.h"
#include "physics/search.h"
#include "physics/sensors.h"
#include "physics/shape.h"

/* A longer dt is taken in parts, since paths are predicted as straight lines. */
#define LONGEST_PART (1.0 / 50)
/* So is a step in which a kinematic body turns by more radians than this, up to a limit. */
#define LARGEST_TURN 0.1
#define TURN_PART_LIMIT 64
#define SHORTEST_STEP 1e-9
/* Sleep is considered once in this many steps. */
#define SLEEP_INTERVAL 8
/* With fewer awake bodies than this, waking other threads costs more than it saves. */
#define SHARED_BODIES 1500

_Static_assert(THREAD_LIMIT <= WORKER_LIMIT, "each thread is a worker");

/* Defined in kernels/. The last two exist only on x86-64. */
extern const Kernels kernels_baseline, kernels_avx2, kernels_avx512;

static Step scratch;

static const Kernels *kernels_for(VectorPath path) {
#ifdef __x86_64__
    if (path == PATH_AVX512 && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("bmi2"))
        return &kernels_avx512;
    if (path == PATH_AVX2 && __builtin_cpu_supports("avx2")) return &kernels_avx2;
#endif
    return path == PATH_BASELINE ? &kernels_baseline : NULL;
}

/* The fastest that the world may use, among the paths before `end`. */
static const Kernels *kernels_of(const World *world, VectorPath end) {
    uint32_t path = world->dynamics.path_choice;
    if (!path || path > end) path = end;
    while (!kernels_for(--path)) continue;
    return kernels_for(path);
}

bool world_use_path(World *world, VectorPath path) {
    if (kernels_for(path)) world->dynamics.path_choice = path + 1;
    return kernels_for(path) != NULL;
}

void physics_use_threads(int count) {
    workers_set_count(count);
}

void dynamics_free(World *world) {
    Dynamics *dynamics = &world->dynamics;
    array_free(&world->pool, &dynamics->contacts);
    array_free(&world->pool, &dynamics->sleeping);
    array_free(&world->pool, &dynamics->changed);
    array_free(&world->pool, &dynamics->joints);
    array_free(&world->pool, &dynamics->awake_joints);
    array_free(&world->pool, &dynamics->mates);
    for (int i = 0; i < 2; i++) {
        array_free(&world->pool, &dynamics->indexes[i].firsts);
        array_free(&world->pool, &dynamics->indexes[i].nexts);
    }
}

/* Has the kinematic bodies that move wake what is in their way, and find their pairs again. */
static void announce_moved(World *world) {
    for (uint32_t i = 0; i < world->moved.count; i++) {
        BodyId id = world->moved.items[i];
        const Body *body = body_at(world, id);
        double swing = swing_for(body->turn, body->reach + vec2_length(body->centroid));
        wake_near(world, id, vec2_scale(body->motion, -1), 0.25 + swing);
    }
    for (uint32_t i = 0; i < world->moved.count && world->awake.count; i++) {
        ShapeId id = body_at(world, world->moved.items[i])->first_shape;
        for (; id != NO_SHAPE; id = shape_at(world, id)->next) contacts_renew(world, id);
    }
}

static void forget_fat_boxes(World *world) {
    for (ShapeId id = 0; id < world->shapes.count; id++) shape_at(world, id)->fat = NO_FAT_BOX;
}

/* Returns false if there is no memory, and then no body has moved. */
static bool step_part(Step *step) {
    World *world = step->world;
    Dynamics *dynamics = &world->dynamics;
    dynamics->serial++;
    announce_moved(world);
    if (!world->awake.count && !dynamics->contacts.count) return true;
    if (dynamics->renews_all) forget_fat_boxes(world);
    dynamics->indexes[0].is_current = step->has_grid = false;
    step->is_shared = world->awake.count >= SHARED_BODIES;
    if (!predict_bodies(step) || !joints_list_awake(world) || !broad_phase_update(step) ||
        !narrow_phase_run(step) || !islands_build(step) || !regions_solve(step)) {
        world->pool.starved = dynamics->renews_all = true;
        return false;
    }
    bool any_still = finalize_bodies(step);
    if (world->sensor_count) sensors_follow_step(world);
    if (!report_broken_joints(step) && any_still && dynamics->serial % SLEEP_INTERVAL == 0)
        sleep_still_islands(step);
    return true;
}

/* Puts each moved kinematic body where it is at the end of the part that is about to run. */
static void pose_moved(const Step *step) {
    World *world = step->world;
    for (uint32_t i = 0; i < world->moved.count; i++) {
        Body *body = body_at(world, world->moved.items[i]);
        Goal goal = step->goals.items[i];
        body->def.position = vec2_sub(goal.position, vec2_scale(body->motion, step->parts_left));
        if (body->turn != 0) {
            body->def.angle = goal.angle - body->turn * step->parts_left;
            body->rotation = rotation_at(body->def.angle);
        }
        body->is_placed = false;
        body_place(world, world->moved.items[i]);
    }
}

/* Runs the parts of a long step, with each moved kinematic body making a share of its motion. */
static void step_in_parts(Step *step, int parts) {
    World *world = step->world;
    if (!array_reserve(&step->pool, &step->goals, world->moved.count)) {
        world->pool.starved = true;
        return;
    }
    for (uint32_t i = 0; i < world->moved.count; i++) {
        Body *body = body_at(world, world->moved.items[i]);
        step->goals.items[i] = (Goal){body->def.position, body->def.angle};
        body->turn /= parts;
        body->motion = vec2_scale(body->motion, 1.0 / parts);
    }
    bool going = true;
    for (step->parts_left = parts - 1; step->parts_left >= 0; step->parts_left--) {
        pose_moved(step);
        going = going && step_part(step);
    }
}

/* Drops the motion that is too old to be felt. Returns the parts that the rest needs. */
static int review_motion(const World *world) {
    double largest = 0;
    for (uint32_t i = 0; i < world->moved.count; i++) {
        Body *body = body_at(world, world->moved.items[i]);
        if (world->tick - body->moved_tick > 1) body_forget_motion(body);
        if (body->is_compound || (body->def.shape != SHAPE_CIRCLE && !body->def.sensor))
            largest = greater(largest, fabs(body->turn));
    }
    return (int)lesser(ceil(largest / LARGEST_TURN), TURN_PART_LIMIT);
}

void world_step(World *world, double dt) {
    contacts_end_removed(world);
    sensors_catch_up(world);
    if (dt < SHORTEST_STEP) return;
    world->last_dt = dt;
    characters_note_step(world, dt);
    if (world->dynamic_count || world->dynamics.contacts.count) {
        Step *step = &scratch;
        int parts = (int)greater(ceil(dt / LONGEST_PART), review_motion(world));
        world_file_movers(world);
        step->world = world;
        step->kernels = kernels_of(world, PATH_COUNT);
        step->narrow_kernels = kernels_of(world, PATH_AVX512);
        step->dt = dt / parts;
        step->rate = 1 / step->dt;
        step->parts_left = 0;
        step->steady_closing = (float)(vec2_length(world->def.gravity) * step->dt) * SHORTEST_RISE;
        if (parts > 1) {
            step_in_parts(step, parts);
        } else {
            step_part(step);
        }
        ASSERT(dynamics_are_valid(world));
    }
    while (world->moved.count)
        body_delist(world, &world->moved, world->moved.items[world->moved.count - 1]);
}
