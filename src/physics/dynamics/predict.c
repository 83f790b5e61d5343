/* Predicts each awake body's path as if nothing were in its way, and fits a box around it. */
#include "physics/dynamics/pipeline.h"
#include "physics/dynamics/sleep.h"

/* Contacts are kept in the order in which the grid finds them, so that neighbours are read
 * together. All are found again once there have been this many new fat boxes for each body. */
#define MOVES_PER_SORT 1

/* Taylor's series for a small part of the exponent, squared back up. */
double decay_by(double exponent) {
    if (exponent > 700) return 0;
    int halvings = 0;
    while (exponent > 0x1p-7) {
        exponent /= 2;
        halvings++;
    }
    double x = -exponent, squared = x * x;
    /* It is less one, which keeps its precision through the squaring. */
    double less_one =
        x + squared * ((1 / 2.0 + x * (1 / 6.0)) +
                       squared * (1 / 24.0 + x * (1 / 120.0) + squared * (1 / 720.0)));
    for (; halvings > 0 && less_one > -0.5; halvings--) less_one *= less_one + 2;
    double result = less_one + 1;
    while (halvings-- > 0) result *= result;
    return result;
}

static uint32_t predict_range(const Step *step, uint32_t first, uint32_t end) {
    return kernels_for_count(step, end - first, 2 * WIDEST_VECTOR)->predict(step, first, end);
}

static void predict_chunk(void *context, uint32_t chunk, int worker) {
    (void)worker;
    const Step *step = context;
    step->by_chunk.items[chunk] = predict_range(
        step, chunk * BODY_CHUNK, chunk_end(chunk, step->world->awake.count, BODY_CHUNK));
}

static void wake_those_ahead(const Step *step, ShapeId id) {
    const Shape *shape = shape_at(step->world, id);
    if (step->tags.items[id].flags & TAG_MOVED && !shape->sensor)
        wake_in_box(step->world, shape, shape->fat, (Vec2){0, 0}, false);
}

static void add_kinematic_sims(Step *step) {
    const World *world = step->world;
    for (uint32_t i = 0; i < world->moved.count; i++) {
        const Body *body = body_at(world, world->moved.items[i]);
        BodySim *sims = &step->sims.items[sim_of(world, body)];
        sims[1] = (BodySim){.spin = (float)spin_within_limit(body, body->turn * step->rate),
                            .turn = (float)body->turn,
                            .reach = body->reach + (float)vec2_length(body->centroid)};
        sims[0] = sims[1];
        f64x2_narrow(sims[0].velocity, f64x2_within_limit(f64x2_load(&body->motion) * step->rate));
        f64x2_narrow(sims[0].path, f64x2_load(&body->motion));
    }
}

bool predict_bodies(Step *step) {
    World *world = step->world;
    Pool *pool = &step->pool;
    uint32_t predicted = world->awake.count, chunks = chunk_count(predicted, BODY_CHUNK);
    if (!array_reserve(pool, &step->sims, world->dynamic_count + 2 * (size_t)world->moved.count) ||
        !array_reserve(pool, &step->proxies, world->shapes.count) ||
        !array_reserve(pool, &step->centres[0], world->dynamic_count + WIDEST_VECTOR) ||
        !array_reserve(pool, &step->centres[1], world->dynamic_count + WIDEST_VECTOR) ||
        !array_reserve(pool, &step->poses,
                       world->dynamics.joint_count ? world->dynamic_count : 0) ||
        !array_reserve(pool, &step->ignored, world->shapes.count) ||
        !array_reserve(pool, &step->tags, world->shapes.count) ||
        !array_reserve(pool, &step->by_chunk, world->dynamic_count / BODY_CHUNK + 1) ||
        !array_reserve(pool, &step->sweeps, world->dynamic_count)) {
        return false;
    }
    step->finds_all = world->dynamics.moves > MOVES_PER_SORT * (uint64_t)predicted;
    workers_run(predict_chunk, step, chunks, step->is_shared);
    step->moved_count = 0;
    for (uint32_t i = 0; i < chunks; i++) step->moved_count += step->by_chunk.items[i];

    /* Those that are woken join the end of the list, and may wake others in their turn. */
    for (uint32_t i = 0; step->moved_count && i < world->awake.count; i++) {
        bool all_awake = world->awake.count == world->dynamic_count;
        if (all_awake && predicted == world->awake.count) break;
        if (i == predicted) {
            predicted = world->awake.count;
            step->moved_count += predict_range(step, i, predicted);
        }
        if (all_awake) continue;
        for (ShapeId id = step->sims.items[i].shape; id != NO_SHAPE; id = next_shape(step, i, id))
            wake_those_ahead(step, id);
    }
    bool found_all = step->finds_all || step->moved_count >= world->awake.count * (uint64_t)7 / 8;
    world->dynamics.moves = found_all ? 0 : world->dynamics.moves + step->moved_count;
    add_kinematic_sims(step);
    return true;
}
