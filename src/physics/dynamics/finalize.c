/* Moves the awake bodies at the end of a step: as the solver says, or else as predicted.
 *
 * A step's contacts cover the paths that it predicted. A body that a collision or a joint has sent
 * elsewhere is handed to continuous collision, which stops it at what it would have passed. */
#include "physics/collision/grid_search.h"
#include "physics/dynamics/continuous.h"
#include "physics/dynamics/pipeline.h"
#include "physics/dynamics/sleep.h"
#include "physics/prefetch.h"

#define RUN 32 /* The bits of a mask. */
/* Pixels a second. A body that nothing holds must be far slower, or it is merely drifting. */
#define STILL_SPEED 1.0
#define DRIFT_SPEED 0.01
/* A wedged body can end each step with this many times that speed, and yet go nowhere. */
#define WEDGED 4
/* A body's load falls by this factor in each step, and rises by at most this one, or to this. So an
 * island keeps its number of substeps through a vibration, and does not change it for one knock. */
#define LOAD_DECAY 0.95F
#define LOAD_GROWTH 2.0F
#define LIGHT_LOAD 2000.0F
/* What hangs from a wall goes by its masses alone, and is slow to forget them. To stiffen a joint
 * that is stretched adds energy, so a bridge whose substeps followed its swings would pump itself.
 */
#define HANGING_LOAD_DECAY 0.9995F

static inline bool is_still(const Step *step, const Body *body) {
    double dt = step->dt, limit = lesser(STILL_SPEED, body->min_extent / 8);
    if (!body->supported) limit = vec2_is_zero(body_gravity(step->world, body)) ? DRIFT_SPEED : 0;
    bool still =
        vec2_extent(body->motion) < limit * dt && vec2_extent(body->def.velocity) < WEDGED * limit;
    if (still && body->def.rotates)
        still =
            greater(fabs(body->def.spin) / WEDGED, fabs(body->turn) * step->rate) * body->reach <
            limit;
    return still && body->carrier == NO_BODY;
}

/* Moves the centre of mass along `path`, and turns the body about it. */
static inline void move_body(const World *world, Body *restrict body, F64x2 path, double turn) {
    F64x2 from = f64x2_load(&body->def.position), to = from + path, back = {0, 0};
    if (body->moved_tick == world->tick) {
        back = f64x2_widen(body->back);
    } else {
        body->back_turn = 0;
    }
    body->turn = turn;
    if (turn != 0) {
        F64x2 before = f64x2_load(&body->rotation);
        body->back_turn -= (float)turn;
        body->def.angle = clamp(body->def.angle + turn, -NUMBER_LIMIT, NUMBER_LIMIT);
        F64x2 rotation = f64x2_rotation_at(body->def.angle);
        f64x2_store(&body->rotation, rotation);
        if (body->def.shape == SHAPE_POLYGON || body->is_compound)
            to += f64x2_turned(f64x2_load(&body->centroid), before - rotation);
    }
    to = f64x2_within_limit(to);
    body->moved_tick = world->tick;
    f64x2_narrow(body->back, back + (from - to));
    f64x2_store(&body->def.position, to);
    f64x2_store(&body->motion, path);
}

/* A body that nothing has touched keeps the precision of doubles. */
static inline void move_free(const Step *step, Body *body, const BodySim *sim) {
    double dt = step->dt, drag = half_drag(body, dt), turn = 0;
    F64x2 velocity = f64x2_load(&body->def.velocity) * drag;
    F64x2 acceleration = body_acceleration(step->world, body);
    f64x2_store(&body->def.velocity, f64x2_within_limit((velocity + acceleration * dt) * drag));
    if (body->def.rotates) {
        double spin = spin_within_limit(body, body->def.spin * drag);
        turn = (spin + sim->angular_acceleration * (dt / 2)) * dt;
        body->def.spin = spin_within_limit(body, (spin + sim->angular_acceleration * dt) * drag);
    }
    move_body(step->world, body, (velocity + acceleration * (dt / 2)) * dt, turn);
    body->supported = false;
    body->load = 0;
}

static inline void move_pressed(const Step *step, Body *body, uint32_t index) {
    static const Motion stopped = {0};
    uint32_t slot = step->slots_of.items[index];
    const Motion *velocity = &step->velocities.items[slot], *moved = &step->positions.items[slot];
    const SlotNotes *notes = &step->notes.items[slot];
    /* Masses and speeds near their limits can overflow a float. Such a body stops. */
    F32x4 sum = f32x4_load(&velocity->x) + f32x4_load(&moved->x);
    if (__builtin_expect((f32x4_bits(sum * 0 == 0) & 7) != 7, 0)) velocity = moved = &stopped;
    double drag = half_drag(body, step->dt), turn = 0;
    /* Adding zero turns -0 into 0. */
    f64x2_store(&body->def.velocity, f64x2_within_limit(f64x2_widen(&velocity->x) * drag + 0.0));
    if (body->def.rotates) {
        body->def.spin = spin_within_limit(body, velocity->angle * drag + 0.0);
        turn = clamp(moved->angle, -NUMBER_LIMIT, NUMBER_LIMIT);
    }
    move_body(step->world, body, f64x2_widen(&moved->x) + 0.0, turn);
    body->reported = true;
    body->supported = notes->flags & SLOT_SUPPORTED;
    body->dropping &= !body->supported;
    const Island *island = &step->islands.items[step->roots.items[index]];
    body->load = body->first_joint != NO_JOINT && island->hangs
                     ? larger(body->load * HANGING_LOAD_DECAY, island->expected_load)
                     : larger(body->load * LOAD_DECAY,
                              smaller(notes->load, body->load * LOAD_GROWTH + LIGHT_LOAD));
}

typedef struct WallSearch {
    Probe probe;
    const World *world;
    bool found;
} WallSearch;

static void note_wall(Probe *probe, ShapeId id) {
    WallSearch *search = (WallSearch *)probe;
    const Body *wall = body_at(search->world, shape_at(search->world, id)->body);
    search->found |= vec2_is_zero(wall->motion) && wall->turn == 0;
}

/* Whether the way that a body has come is near a wall that does not move. */
static bool has_passed_wall(const World *world, const Body *body) {
    Vec2 centre = body_centre(body);
    Aabb way =
        aabb_swept(aabb_grown((Aabb){centre, centre}, body->reach), vec2_scale(body->motion, -1));
    Vec2 low = world->def.bounds_position, high = vec2_add(low, world->def.bounds_size);
    if (world->def.bounded &&
        (way.min.x <= low.x || way.min.y <= low.y || way.max.x >= high.x || way.max.y >= high.y)) {
        return true;
    }
    WallSearch search = {
        {way, {0, 0}, 1, KIND_STATIC | KIND_KINEMATIC, note_wall, 0}, world, false};
    hash_search(&world->hash, &search.probe);
    return search.found;
}

static inline unsigned choose_sweeps(const Step *step, const Body *body, const BodySim *sim,
                                     unsigned flags) {
    /* Most bodies are far from walls, and have kept close to their paths. */
    if (!sim->near_wall) {
        if (!(flags & SLOT_PRESSED)) return 0;
        double strayed = f64x2_extent(f64x2_load(&body->motion) - f64x2_widen(sim->path));
        if (strayed + fabs(body->turn - sim->turn) * body->reach <
            smaller(0.5F, body->min_extent / 32))
            return 0;
    }
    bool swings = body->def.rotates && (body->is_compound || body->def.shape != SHAPE_CIRCLE);
    double reach = swings ? body->reach : 0;
    /* Contacts take a corner's arc for a straight line, which is wrong by this much. */
    double curving = swing_for(body->turn, reach) * fabs(body->turn);
    if (sim->near_wall && curving > slop_for(body->min_extent)) return SWEEP_WALLS;
    /* Nor do they see every wall that a turning shape skims on a way longer than itself. */
    bool skims = swings && sim->near_wall && vec2_extent(body->motion) > body->min_extent;
    if (!(flags & SLOT_PRESSED)) return skims ? SWEEP_WALLS : 0;
    double strayed = f64x2_extent(f64x2_load(&body->motion) - f64x2_widen(sim->path));
    if (!(flags & SLOT_PUSHED) && strayed > body->min_extent) return SWEEP_WALLS | SWEEP_BODIES;
    if (skims || (flags & SLOT_SUNK && sim->near_wall)) return SWEEP_WALLS;
    strayed += swing_for(body->turn - sim->turn, reach);
    /* A fast body has no contact with a wall whose corner it was to pass. */
    bool is_fast = f64x2_extent(f64x2_widen(sim->path)) > body->min_extent / 2;
    if (is_fast && sim->near_wall && strayed > slop_for(body->min_extent)) return SWEEP_WALLS;
    return strayed > margin_for(body->min_extent, sim->path) && has_passed_wall(step->world, body);
}

__attribute__((always_inline)) static inline unsigned
finalize_body(const Step *step, uint32_t index, bool is_pressed) {
    const World *world = step->world;
    Body *body = body_at(world, world->awake.items[index]);
    const BodySim *sim = &step->sims.items[index];
    unsigned flags =
        is_pressed ? step->notes.items[step->slots_of.items[index]].flags | SLOT_PRESSED : 0;
    if (is_pressed) {
        move_pressed(step, body, index);
    } else {
        move_free(step, body, sim);
    }
    body->is_placed = false;
    unsigned sweeps = choose_sweeps(step, body, sim, flags);
    if (world->def.sleep) {
        body->rest = is_still(step, body) ? body->rest + (float)step->dt : 0;
        sweeps |= body->rest >= SLEEP_DELAY ? IS_DROWSY : 0;
    }
    body->rode = body->carrier != NO_BODY;
    if (step->parts_left == 0) {
        body->carrier = NO_BODY;
        body->force[0] = body->force[1] = body->torque = 0;
    }
    return sweeps;
}

static inline void foresee(const Step *step, uint32_t index) {
    const World *world = step->world;
    prefetch_bytes(body_at(world, world->awake.items[index]), offsetof(Body, order));
    prefetch(&step->sims.items[index]);
}

/* Bodies are sorted into free and pressed a run at a time, since a branch for each would be a
 * guess. */
static void finalize_chunk(const Step *restrict step, uint32_t chunk) {
    uint32_t awake_count = step->world->awake.count;
    uint32_t all = 0, end = chunk_end(chunk, awake_count, BODY_CHUNK);
    for (uint32_t first = chunk * BODY_CHUNK; first < end; first += RUN) {
        const uint32_t *slots = step->slots_of.items + first;
        uint32_t count = end - first < RUN ? end - first : RUN, solved = 0, pressed = 0;
        for (uint32_t i = 0; i < count; i += 4) {
            I32x4 four;
            memcpy(&four, slots + i, sizeof four);
            solved |= f32x4_bits(four >= 0) << i;
        }
        uint32_t used = (uint32_t)(((uint64_t)1 << count) - 1);
        solved &= used;
        bool prefetches = awake_count > CACHED_BODIES && first + 2 * RUN <= awake_count;
        for (; solved; solved &= solved - 1) {
            int i = __builtin_ctz(solved);
            pressed |= (step->notes.items[slots[i]].flags & SLOT_PRESSED) << i;
            prefetch(&step->velocities.items[slots[i]]);
            prefetch(&step->positions.items[slots[i]]);
        }
        for (uint32_t free = ~pressed & used; free; free &= free - 1) {
            uint32_t i = first + (uint32_t)__builtin_ctz(free);
            if (prefetches) foresee(step, i + RUN);
            all |= step->sweeps.items[i] = (uint8_t)finalize_body(step, i, false);
        }
        for (; pressed; pressed &= pressed - 1) {
            uint32_t i = first + (uint32_t)__builtin_ctz(pressed);
            if (prefetches) foresee(step, i + RUN);
            all |= step->sweeps.items[i] = (uint8_t)finalize_body(step, i, true);
        }
    }
    step->by_chunk.items[chunk] = all;
}

/* A bounce can send a body at another that it had no pair with. The two are taken as the circles
 * inside them, and only a deep hit counts: the solver mends a shallow one in the next step. */
typedef struct BodySearch {
    GridSearch search;
    Probe probe;
    const World *world;
    BodyId id;
    double fraction;
} BodySearch;

static void cast_at_shape(BodySearch *search, ShapeId id) {
    const World *world = search->world;
    const Shape *shape = shape_at(world, id);
    const Body *body = body_at(world, search->id), *other = body_at(world, shape->body);
    if (other == body || other->is_compound || shape->one_way) return;
    if (!shapes_interact(shape_at(world, body->first_shape), shape)) return;
    Vec2 path = vec2_sub(body->motion, other->motion);
    Vec2 apart = vec2_add(vec2_sub(body_centre(other), body_centre(body)), path);
    double radius = (body->min_extent + other->min_extent) / 2;
    double depth = smaller(body->min_extent, other->min_extent) / 4;
    Impact impact;
    if (vec2_length(apart) > radius - depth && circle_cast(apart, radius, path, depth, &impact))
        search->fraction = lesser(search->fraction, greater(impact.fraction, 0));
}

static void cast_at_awake(GridSearch *search, GridPair *pairs, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) cast_at_shape((BodySearch *)search, pairs[i].b);
    search->budget -= (int)count;
}

static void cast_at_sleeper(Probe *probe, ShapeId id) {
    cast_at_shape((BodySearch *)((char *)probe - offsetof(BodySearch, probe)), id);
}

/* The fraction of its path that a body can go before it runs into another dynamic one. */
static double clear_fraction(Step *step, BodyId id) {
    const World *world = step->world;
    const Body *body = body_at(world, id);
    if (body->first_joint != NO_JOINT || !broad_phase_build_grid(step)) return 1;
    Vec2 start = vec2_sub(body_centre(body), body->motion);
    Aabb box = aabb_grown((Aabb){start, start}, body->min_extent / 2);
    BodySearch search = {
        {cast_at_awake, 0}, {box, body->motion, 1, KIND_ASLEEP, cast_at_sleeper, 0}, world, id, 1};
    grid_search(&step->grid, aabb_swept(box, body->motion), 4 * GRID_BUDGET, &search.search);
    hash_search(&world->hash, &search.probe);
    return search.fraction;
}

/* Events are reported in order by one task, while the others move the bodies. */
static void report_or_finalize(void *step, uint32_t task, int worker) {
    (void)worker;
    task ? finalize_chunk(step, task - 1) : report_contacts(step);
}

bool finalize_bodies(Step *step) {
    World *world = step->world;
    uint32_t count = world->awake.count, chunks = chunk_count(count, BODY_CHUNK), all = 0;
    workers_run(report_or_finalize, step, chunks + 1, step->is_shared);
    world->hash_is_stale = true;
    for (uint32_t chunk = 0; chunk < chunks; chunk++) {
        all |= step->by_chunk.items[chunk];
        if (!(step->by_chunk.items[chunk] & SWEEP_WALLS)) continue;
        for (uint32_t i = chunk * BODY_CHUNK; i < chunk_end(chunk, count, BODY_CHUNK); i++) {
            unsigned sweeps = step->sweeps.items[i];
            if (!(sweeps & SWEEP_WALLS)) continue;
            BodyId id = world->awake.items[i];
            continuous_sweep(world, id, sweeps & SWEEP_BODIES ? clear_fraction(step, id) : 1);
        }
    }
    report_lost_contacts(step);
    return all & IS_DROWSY;
}
