/* Predicts each awake body's path as if nothing were in its way, and fits a box around it. */
#include "physics/dynamics/pipeline.h"
#include "physics/dynamics/sleep.h"
#include "physics/prefetch.h"

#define RUN 32
#define LOOKAHEAD 6
/* A fat box has this share of the shape's least width to spare on each side, up to a limit. */
#define PADDING (1.0F / 16)
#define MOST_PADDING 2.0F
/* Contacts are kept in the order in which the grid finds them, so that neighbours are read
 * together. All are found again once there have been this many new fat boxes for each body. */
#define MOVES_PER_SORT 1

/* Taylor's series for a small part of the exponent, squared back up. */
double decay_by(double exponent) {
    if (exponent > 700) return 0;
    int halvings = 0;
    while (exponent > 0.125) {
        exponent /= 2;
        halvings++;
    }
    double sum = 1;
    for (int i = 11; i > 0; i--) sum = 1 - exponent / i * sum;
    while (halvings-- > 0) sum *= sum;
    return sum;
}

/* The box around a shape's core, from the body's centre of mass: its least x and y, and then its
 * greatest x and y negated. */
static inline F32x4 core_bounds(const Geometry *geometry, float cosine, float sine) {
    F32x4 along_x = {cosine, sine, -cosine, -sine}, along_y = {-sine, cosine, sine, -cosine};
    F32x4 least = along_x * geometry->edges[0].x + along_y * geometry->edges[0].y;
    for (int i = 1; i < geometry->local.count; i++)
        least = f32x4_min(least, along_x * geometry->edges[i].x + along_y * geometry->edges[i].y);
    return least;
}

/* Gives the shape a new fat box, and returns true, if the old one is too small or much too large.
 */
static inline bool fit_fat_box(Shape *shape, F64x2 low, F64x2 high, float travel) {
    float most_padding = smaller(shape->min_extent * PADDING, MOST_PADDING);
    /* Room to move would be of no use to a shape that leaves it in one step. */
    double padding = larger(smaller(most_padding, 2 * (most_padding - travel)), 0);
    F64x2 old_low = f64x2_load(&shape->fat.min), old_high = f64x2_load(&shape->fat.max);
    F64x2 least = f64x2_min(low - old_low, old_high - high),
          most = f64x2_max(low - old_low, old_high - high);
    F64x2Mask moved = (F64x2Mask)(f64x2_min(least, 4.0 * most_padding - most) <= 0);
    moved |= __builtin_shufflevector(moved, moved, 1, 0);
    f64x2_store(&shape->fat.min, f64x2_blend(moved, low - padding, old_low));
    f64x2_store(&shape->fat.max, f64x2_blend(moved, high + padding, old_high));
    return moved[0] & 1;
}

/* What the second pass over a body needs from the first. */
typedef struct Prediction {
    F64x2 low, high; /* A box around the path of its centre of mass. */
    float split[4];  /* The first four floats of a Proxy. */
    const Body *body;
    float travel, speed; /* In a step: along its path, and at its present velocity. */
    uint8_t flags;
} Prediction;

/* Fills in the part of the proxy that is for shapes with corners. Returns a box as `core_bounds`.
 */
static inline F32x4 predict_core(const Body *body, const Shape *shape, float turn,
                                 Proxy *restrict proxy, ShapeTag *tag) {
    float reach = proxy->reach = larger(shape->reach - proxy->radius, 0);
    float cosine = (float)body->rotation.x, sine = (float)body->rotation.y;
    float lead = lead_for(turn, shape->min_extent, reach), along = 1 - lead * lead / 2;
    proxy->rotation[0] = cosine * along - sine * lead;
    proxy->rotation[1] = sine * along + cosine * lead;
    proxy->turn = turn;
    F32x4 box;
    if (body->def.shape == SHAPE_BOX && !body->is_compound) {
        float x = proxy->half_size[0] = (float)body->def.size.x / 2;
        float y = proxy->half_size[1] = (float)body->def.size.y / 2;
        F32x4 upright = {fabsf(cosine), fabsf(sine), fabsf(cosine), fabsf(sine)};
        box = -(upright * x + (F32x4){upright[1], upright[0], upright[1], upright[0]} * y);
        tag->class = CLASS_BOX;
        tag->corners = 4;
    } else {
        proxy->edges = shape->geometry->edges;
        box = core_bounds(shape->geometry, cosine, sine);
        tag->corners = (uint8_t)shape->geometry->local.count;
        tag->class = tag->corners <= 2   ? CLASS_ROUND
                     : tag->corners <= 4 ? CLASS_QUAD
                                         : CLASS_POLYGON;
    }
    float swing = reach * (fabsf(turn) + 0x1p-20F), outer = -reach * (1 + 0x1p-20F);
    return f32x4_max(box - swing, (F32x4){outer, outer, outer, outer});
}

/* Returns how many of the body's shapes have new fat boxes. */
__attribute__((always_inline)) static inline uint32_t
predict_shapes(const Step *step, uint32_t index, const Prediction *of_body) {
    const BodySim *sim = &step->sims.items[index];
    uint32_t moved = 0;
    for (ShapeId id = sim->shape; id != NO_SHAPE;) {
        Shape *restrict shape = shape_at(step->world, id);
        Proxy *restrict proxy = &step->proxies.items[id];
        float radius = (float)shape->convex.radius, min_extent = shape->min_extent;
        memcpy(proxy, of_body->split, sizeof of_body->split);
        memcpy(proxy->path, sim->path, sizeof proxy->path);
        proxy->radius = radius;
        proxy->min_extent = min_extent;
        proxy->friction = shape->friction;
        proxy->restitution = shape->restitution;

        double margin = radius + margin_at(min_extent, of_body->travel);
        F64x2 low = of_body->low - margin, high = of_body->high + margin;
        ShapeTag tag = {.sim = index, .class = CLASS_CIRCLE, .layer = shape->layer};
        if (shape->geometry) {
            F32x4 box = predict_core(of_body->body, shape, sim->turn, proxy, &tag);
            low += (F64x2){box[0], box[1]};
            high -= (F64x2){box[2], box[3]};
        } else {
            proxy->rotation[0] = 1;
            proxy->rotation[1] = proxy->reach = proxy->turn = 0;
        }
        tag.flags = of_body->flags | fit_fat_box(shape, low, high, of_body->speed) |
                    (shape->one_way ? TAG_SPECIAL : 0) | (shape->sensor ? TAG_SENSOR : 0);
        if (shape->ignore) {
            step->ignored.items[id] = shape->ignore;
            tag.flags |= TAG_IGNORES;
        }
        moved += tag.flags & TAG_MOVED;
        step->tags.items[id] = tag;
        id = shape->next;
    }
    return moved;
}

static inline void predict_spin(const Step *step, const Body *body, double drag, BodySim *sim) {
    sim->inverse_inertia = sim->inverse_mass / (float)body->unit_inertia;
    sim->spin = (float)spin_within_limit(body, body->def.spin * drag);
    if (body->torque != 0) {
        sim->angular_acceleration =
            (float)spin_within_limit(body, (double)body->torque * sim->inverse_inertia);
    }
    sim->turn = (sim->spin + sim->angular_acceleration * (float)(step->dt / 2)) * (float)step->dt;
}

__attribute__((always_inline)) static inline void predict_body(const Step *step, uint32_t index,
                                                               Prediction *restrict prediction) {
    const World *world = step->world;
    const Body *body = body_at(world, world->awake.items[index]);
    BodySim *restrict sim = &step->sims.items[index];
    double dt = step->dt, drag = half_drag(body, dt);
    bool is_jointed = body->first_joint != NO_JOINT;
    F64x2 velocity = f64x2_load(&body->def.velocity) * drag;
    F64x2 acceleration = body_acceleration(world, body);
    F64x2 path = (velocity + acceleration * (dt / 2)) * dt, none = {0, 0};
    f64x2_narrow(sim->velocity, velocity);
    f64x2_narrow(sim->acceleration, acceleration);
    f64x2_narrow(sim->path, path);
    sim->inverse_mass = 1 / (float)body->def.mass;
    sim->spin = sim->angular_acceleration = sim->inverse_inertia = sim->turn = 0;
    if (body->def.rotates) predict_spin(step, body, drag, sim);
    sim->load = body->load;
    sim->inverse_extent = 1 / body->min_extent;
    sim->shape = body->first_shape;
    sim->is_jointed = is_jointed;
    sim->lags = !body->supported & !is_jointed;
    sim->is_compound = body->is_compound;
    sim->near_wall = sim->meets_turning_wall = false;

    /* As `body_centre`. */
    F64x2 centre = f64x2_load(&body->def.position);
    if (body->def.shape != SHAPE_CIRCLE || body->is_compound) {
        if (body->def.shape == SHAPE_BOX || body->def.shape == SHAPE_CAPSULE)
            centre += f64x2_load(&body->def.size) * 0.5;
        centre += f64x2_turned(f64x2_load(&body->centroid), f64x2_load(&body->rotation));
    }
    f64x2_narrow(step->centres.items[index].xy, centre);
    if (is_jointed) {
        JointPose *pose = &step->poses.items[index];
        joint_pose_set(pose, centre, f64x2_load(&body->rotation), body->def.angle);
        f64x2_narrow(pose->centroid, f64x2_load(&body->centroid));
    }
    f64x2_narrow(prediction->split, centre);
    f64x2_narrow(prediction->split + 2, centre - f64x2_rounded(centre));
    prediction->low = centre + f64x2_min(path, none);
    prediction->high = centre + f64x2_max(path, none);
    prediction->body = body;
    prediction->travel = (float)f64x2_extent(path);
    prediction->speed = (float)(f64x2_extent(velocity) * dt);
    prediction->flags = (step->finds_all ? TAG_MOVED : 0) | (is_jointed ? TAG_JOINTED : 0) |
                        (body->has_surface ? TAG_SPECIAL : 0);
    prefetch_bytes(shape_at(world, body->first_shape), sizeof(Shape));
}

/* Asks the cache for what lies beyond a body's first shape. */
static inline void foresee_geometry(const World *world, const Body *body) {
    if (body->def.shape < SHAPE_POLYGON && !body->is_compound) return;
    const Shape *shape = shape_at(world, body->first_shape);
    if (shape->next != NO_SHAPE) prefetch_bytes(shape_at(world, shape->next), sizeof(Shape));
    if (!shape->geometry) return;
    prefetch(shape->geometry);
    prefetch_bytes(shape->geometry->edges, 2 * (size_t)CACHE_LINE);
}

/* Bodies and then shapes are taken a run at a time. Each is a long chain of arithmetic, and the
 * processor can overlap more of them if they are short. */
static uint32_t predict_run(const Step *step, uint32_t first, uint32_t count) {
    const World *world = step->world;
    Prediction predictions[RUN];
    uint32_t moved = 0;
    for (uint32_t i = 0; i < count; i++) predict_body(step, first + i, &predictions[i]);
    for (uint32_t i = 0; i < count && i < LOOKAHEAD; i++)
        foresee_geometry(world, predictions[i].body);
    for (uint32_t i = 0; i < count; i++) {
        if (first + i + RUN < world->awake.count)
            prefetch_bytes(body_at(world, world->awake.items[first + i + RUN]), sizeof(Body));
        if (i + LOOKAHEAD < count) foresee_geometry(world, predictions[i + LOOKAHEAD].body);
        moved += predict_shapes(step, first + i, &predictions[i]);
    }
    return moved;
}

static void predict_chunk(void *context, uint32_t chunk, int worker) {
    (void)worker;
    const Step *step = context;
    uint32_t moved = 0, end = chunk_end(chunk, step->world->awake.count, BODY_CHUNK);
    for (uint32_t i = chunk * BODY_CHUNK; i < end; i += RUN)
        moved += predict_run(step, i, end - i < RUN ? end - i : RUN);
    step->by_chunk.items[chunk] = moved;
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
        !array_reserve(pool, &step->centres, world->dynamic_count) ||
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
        if (i == predicted) step->moved_count += predict_run(step, predicted++, 1);
        if (all_awake) continue;
        for (ShapeId id = step->sims.items[i].shape; id != NO_SHAPE; id = next_shape(step, i, id))
            wake_those_ahead(step, id);
    }
    bool found_all = step->finds_all || step->moved_count >= world->awake.count * (uint64_t)7 / 8;
    world->dynamics.moves = found_all ? 0 : world->dynamics.moves + step->moved_count;
    add_kinematic_sims(step);
    return true;
}
