#include "physics/step.h"

#include "physics/events.h"
#include "physics/sleep.h"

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
/* Pixels a second. A body that nothing holds must be far slower, or it is merely drifting. */
#define STILL_SPEED 1.0
#define DRIFT_SPEED 0.01
/* How many bodies ahead to ask the cache for. */
#define LOOKAHEAD 16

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
    array_free(pool, &step->fliers);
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
    array_free(pool, &step->strays);
    array_free(pool, &step->goals);
    array_release(pool, step, sizeof *step);
}

/* Half is taken before a step and half after, so that the distance is right to second order. */
static inline Vec2 after_half_drag(const Body *body, Vec2 velocity, double dt) {
    return body->def.drag == 0 ? velocity : vec2_scale(velocity, exp(-body->def.drag * dt / 2));
}

static inline Vec2 planned_path(const World *world, const Body *body, double dt) {
    Vec2 start = after_half_drag(body, body->def.velocity, dt);
    return vec2_scale(vec2_add(start, vec2_scale(body_gravity(world, body), dt / 2)), dt);
}

/* A rim is no faster than any other point may be. */
static double spin_after_half_drag(const Body *body, double spin, double dt) {
    double most = NUMBER_LIMIT / greater(body_figure(body)->bulk.reach, 1);
    return clamp(after_half_drag(body, (Vec2){spin, 0}, dt).x, -most, most);
}

/* Plans a rotating body's turn. Returns how far that may take it outside its bounds. */
static double plan_turn(const Body *body, double dt) {
    Figure *figure = body_figure(body);
    figure->first_spin = spin_after_half_drag(body, figure->extras.spin, dt);
    figure->turn = figure->first_spin * dt;
    return body->def.shape == SHAPE_CIRCLE ? 0 : swing_for(figure->turn, figure->bulk.reach);
}

static inline void foresee_body(const World *world, uint32_t index) {
    if (index >= world->awake.count) return;
    const char *body = (const char *)body_at(world, world->awake.items[index]);
    for (size_t i = 0; i < sizeof(Body); i += 64) __builtin_prefetch(body + i);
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
        double swing = body->def.extras ? swing_for(body_turn(body), body_figure(body)->swing) : 0;
        wake_near(world, id, back, 0.25 + swing);
        Aabb path = aabb_swept(aabb_swept(aabb_grown(body_bounds(body), swing), back), ahead);
        hash_put(&world->hash, &world->pool, id, KIND_KINEMATIC, body->def.layer, path);
    }
}

/* Whether a body may be near anything static or kinematic: a quick test for open space. */
static inline bool may_meet_fixed(const World *world, Aabb reach) {
    Vec2 low = world->def.bounds_position, high = vec2_add(low, world->def.bounds_size);
    if (world->hash.kinds & KINDS_BLOCKING) return true;
    return world->def.bounded && ((reach.min.x <= low.x) | (reach.min.y <= low.y) |
                                  (reach.max.x >= high.x) | (reach.max.y >= high.y));
}

/* Wakes the sleepers that awake bodies are heading for, and those that these are, and so on. */
static void wake_those_ahead(World *world) {
    for (uint32_t i = 0; i < world->awake.count && world->awake.count < world->dynamic_count; i++) {
        const Body *body = body_at(world, world->awake.items[i]);
        Vec2 path = planned_path(world, body, world->step->dt);
        double swing = body_rotates(body) ? plan_turn(body, world->step->dt) : 0;
        wake_near(world, world->awake.items[i], path, margin_for(body_girth(body), path) + swing);
    }
}

static inline void plan(World *world, uint32_t index) {
    Step *step = world->step;
    BodyId id = world->awake.items[index];
    const Body *body = body_at(world, id);
    const BodyDef *def = &body->def;
    Vec2 path = planned_path(world, body, step->dt);
    double margin = margin_for(body_girth(body), path);
    Flier *flier = &step->fliers.items[index];
    *flier = (Flier){.position = def->position,
                     .width = (float)def->size.x,
                     .height = def->shape == SHAPE_BOX ? (float)def->size.y : 0,
                     .dx = (float)path.x,
                     .dy = (float)path.y,
                     .inverse_mass = 1 / (float)def->mass,
                     .restitution = (float)def->restitution,
                     .friction = (float)def->friction,
                     .gravity_scale = (float)def->gravity_scale,
                     .margin = (float)margin,
                     .id = id,
                     .supported = body->supported,
                     .touching = body->first_touch != NO_INDEX,
                     .traits = def->ignore || def->one_way ? FLIER_CHOOSY : 0};
    double swing = 0;
    if (def->extras && !body_is_upright(body)) {
        flier->traits |= FLIER_SHAPED;
        flier->height = 1;
    }
    if (def->rotates) {
        flier->traits |= FLIER_ROTATES;
        swing = plan_turn(body, step->dt);
    }
    if (def->sensor) return;
    Aabb reach = aabb_grown(aabb_swept(body_bounds(body), path), margin + swing);
    grid_add(&step->grid, index, reach);
    if (may_meet_fixed(world, reach)) contacts_find_fixed(world, flier, path, margin, swing);
}

/* Plans every awake body's path and finds its contacts. False if there is no memory. */
static bool find_contacts(World *world) {
    Step *step = world->step;
    wake_those_ahead(world);
    uint32_t count = world->awake.count;
    if (!batches_begin(world) || !grid_begin(&step->grid, &world->pool, count) ||
        !array_reserve(&world->pool, &step->fliers, count) ||
        !array_reserve(&world->pool, &step->strays, count)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        foresee_body(world, i + LOOKAHEAD);
        plan(world, i);
    }
    if (grid_build(&step->grid, &world->pool)) contacts_find_dynamic(world);
    return !world->pool.starved;
}

/* Sets a rotating body's spin and turn from the solver's. Returns how far that is from its plan. */
static double take_spin(const Step *step, const Flier *flier, const Body *body) {
    Figure *figure = body_figure(body);
    Spin spin = step->spins.items[flier->slot];
    double planned = figure->turn;
    figure->extras.spin = spin.spin + 0.0F;
    figure->turn = clamp(spin.turn + 0.0F, -NUMBER_LIMIT, NUMBER_LIMIT);
    return fabs(figure->turn - planned);
}

/* Has the guard look at a body, if it has left its plan by enough to have met something. Contacts
 * take a corner's arc for a straight line, so a box or polygon that moves near a wall is looked at
 * in any case. */
static inline void note_stray(World *world, const Flier *flier, const Body *body, double turned) {
    Step *step = world->step;
    double strayed = vec2_extent(vec2_sub(body->motion, flier_path(flier))), swung = 0;
    bool doubtful = step->slots.items[flier->slot].sunk, far = strayed > body_girth(body);
    if (flier->traits & FLIER_ROTATES && flier->height > 0) {
        const Figure *figure = body_figure(body);
        double travel = vec2_extent(body->motion) + swing_for(figure->turn, figure->bulk.reach);
        doubtful |= flier->traits & FLIER_NEAR_WALL && travel > 4 * body_slop(body);
        swung = swing_for(turned, figure->bulk.reach);
    }
    Aabb reach = aabb_grown(aabb_swept(body_bounds(body), body->motion), swung);
    step->strays.items[step->strays.count] = (Stray){flier->id, far};
    step->strays.count +=
        doubtful | far | (may_meet_fixed(world, reach) & (strayed + swung > flier->margin));
}

/* Turns a rotating body about its centre of mass, once that has been moved. */
static void turn_body(const World *world, Body *body, bool pressed) {
    Figure *figure = body_figure(body);
    double spin = pressed ? figure->extras.spin : figure->first_spin;
    Vec2 centre = figure->centre;
    figure->extras.spin = spin_after_half_drag(body, spin, world->step->dt);
    body_add_angle(body, figure->turn);
    if (vec2_differ(centre, figure->centre))
        body_advance(world, body, vec2_add(body->def.position, vec2_sub(centre, figure->centre)));
}

/* Sets a body's velocity and path from the solver's. */
static inline void take_result(World *world, const Flier *flier, Body *body) {
    Step *step = world->step;
    const Slot *slot = &step->slots.items[flier->slot];
    Motion motion = step->motions.items[flier->slot];
    Vec2 lag = vec2_scale(body_gravity(world, body), slot->supported ? 0 : step->substep / 2);
    /* Adding zero turns -0 into 0: the vector paths skip different work, which shows only there. */
    body->def.velocity = vec2_add((Vec2){motion.vx + 0.0F, motion.vy + 0.0F}, lag);
    body->motion = (Vec2){motion.dx + 0.0F, motion.dy + 0.0F};
    note_stray(world, flier, body,
               flier->traits & FLIER_ROTATES ? take_spin(step, flier, body) : 0);
    body->reported = true;
    body->supported = slot->supported;
    body->dropping &= !slot->supported;
    account_enter(world, flier, &step->total);
}

static void time_rest(World *world, Body *body) {
    double dt = world->step->dt, limit = lesser(STILL_SPEED, body_girth(body) / 8);
    if (!body->supported) limit = vec2_is_zero(body_gravity(world, body)) ? DRIFT_SPEED : 0;
    bool still = vec2_extent(body->def.velocity) < limit && vec2_extent(body->motion) < limit * dt;
    if (body->def.rotates) {
        const Figure *figure = body_figure(body);
        double spin = greater(fabs(figure->extras.spin), fabs(figure->turn) / dt);
        still &= spin * figure->bulk.reach < limit;
    }
    body->rest = still && body->carrier == NO_BODY ? body->rest + (float)dt : 0;
    world->step->any_still |= body->rest >= SLEEP_DELAY;
}

static inline void move_body(World *world, const Flier *flier) {
    Step *step = world->step;
    Body *body = body_at(world, flier->id);
    bool pressed = step->slots.items[flier->slot].pressed;
    if (pressed) {
        take_result(world, flier, body);
    } else {
        /* Untouched, it keeps the precision of doubles. */
        body->motion = planned_path(world, body, step->dt);
        body->def.velocity = vec2_add(after_half_drag(body, body->def.velocity, step->dt),
                                      vec2_scale(body_gravity(world, body), step->dt));
        body->supported = false;
        if (flier->traits & FLIER_ROTATES && !body->def.sensor) note_stray(world, flier, body, 0);
    }
    body->def.velocity = vec2_within_limit(after_half_drag(body, body->def.velocity, step->dt));
    body_advance(world, body, vec2_add(body->def.position, body->motion));
    if (flier->traits & FLIER_ROTATES) turn_body(world, body, pressed);
    if (world->def.sleep) time_rest(world, body);
    body->rode = body->carrier != NO_BODY;
    if (step->parts_left == 0) body->carrier = NO_BODY;
}

static void move_bodies(World *world) {
    Step *step = world->step;
    step->strays.count = 0;
    step->any_still = false;
    step->total = (Account){0};
    step->slots.items[0].pressed = false;
    for (uint32_t i = 0; i < world->awake.count; i++) {
        if (i + LOOKAHEAD < world->awake.count) {
            uint32_t slot = step->fliers.items[i + LOOKAHEAD].slot;
            __builtin_prefetch(&step->slots.items[slot]);
            __builtin_prefetch(&step->motions.items[slot]);
            foresee_body(world, i + LOOKAHEAD);
        }
        move_body(world, &step->fliers.items[i]);
    }
    world->hash_is_stale = true;
}

static bool step_part(World *world) {
    Step *step = world->step;
    step->serial++;
    step->any_deep = false;
    spread_moved(world);
    bool found = find_contacts(world);
    if (found) {
        batches_solve(world);
        step->impulse_scale = 1;
        report_contacts(world);
        move_bodies(world);
        energy_balance(world);
        guard_strays(world);
        report_lost_touches(world);
        if (world->sensor_count) sensors_follow_step(world);
        if (step->any_still && step->serial % SLEEP_INTERVAL == 0) sleep_still_groups(world);
    }
    for (uint32_t i = 0; i < world->moved.count; i++) {
        Body *body = body_at(world, world->moved.items[i]);
        body->slot = 0;
        if (body->def.extras) body_figure(body)->rider_slot = 0;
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
        if (body->def.extras) body_figure(body)->turn /= parts;
        body->motion = vec2_scale(body->motion, 1.0 / parts);
    }
    bool going = true;
    while (parts-- > 0) {
        for (uint32_t i = 0; i < moved->count; i++) {
            Body *body = body_at(world, moved->items[i]);
            Goal goal = step->goals.items[i];
            body->def.position = vec2_sub(goal.position, vec2_scale(body->motion, parts));
            if (body_turn(body) != 0)
                figure_set_angle(body_figure(body), goal.angle - body_turn(body) * parts);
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
