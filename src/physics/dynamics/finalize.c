/* Moves the awake bodies at the end of a step: as the solver says, or else as they planned. */
#include "physics/dynamics/integrate.h"
#include "physics/dynamics/sleep.h"
#include "physics/prefetch.h"

/* Pixels a second. A body that nothing holds must be far slower, or it is merely drifting. */
#define STILL_SPEED 1.0
#define DRIFT_SPEED 0.01
/* Bodies are sorted into pressed and free this many at a time, for a branch would be a guess. */
#define RUN 32

static void time_rest(World *world, Body *body) {
    double dt = world->step->dt, limit = lesser(STILL_SPEED, body_min_extent(body) / 8);
    if (!body->supported) limit = vec2_is_zero(body_gravity(world, body)) ? DRIFT_SPEED : 0;
    bool still = vec2_extent(body->def.velocity) < limit && vec2_extent(body->motion) < limit * dt;
    if (body->def.rotates) {
        const Geometry *geometry = body_geometry(body);
        double spin = greater(fabs(geometry->extras.spin), fabs(geometry->turn) / dt);
        still &= spin * geometry->mass_data.reach < limit;
    }
    body->rest = still && body->carrier == NO_BODY ? body->rest + (float)dt : 0;
    world->step->any_still |= body->rest >= SLEEP_DELAY;
}

/* Turns a rotating body about its centre of mass, once that has been moved. */
static void turn_body(const World *world, Body *body, double spin) {
    Geometry *geometry = body_geometry(body);
    Vec2 centre = geometry->centre;
    geometry->extras.spin = spin_after_half_drag(body, spin, world->step->dt);
    body_add_angle(body, geometry->turn);
    if (vec2_differ(centre, geometry->centre))
        body_advance(world, body, vec2_add(body->def.position, vec2_sub(centre, geometry->centre)));
}

/* As `body_advance`, along `path`. `velocity` is what it ends with. */
static inline void move_body(const World *world, Body *restrict body, F64x2 path, F64x2 velocity) {
    F64x2 from = f64x2_load(&body->def.position), to = f64x2_within_limit(from + path);
    F64x2 back = from - to;
    if (body->moved_tick == world->tick) {
        back += f64x2_widen(body->back);
    } else if (body->def.extras) {
        body_geometry(body)->back_turn = 0;
    }
    body->moved_tick = world->tick;
    f64x2_narrow(body->back, back);
    f64x2_store(&body->def.position, to);
    f64x2_store(&body->def.velocity, f64x2_within_limit(velocity));
    f64x2_store(&body->motion, path);
}

static inline void finish_body(World *world, Body *body) {
    if (world->def.sleep) time_rest(world, body);
    if (__builtin_expect(body->carrier == NO_BODY && !body->rode, 1)) return;
    body->rode = body->carrier != NO_BODY;
    if (world->step->parts_left == 0) body->carrier = NO_BODY;
}

/* Contacts take a corner's arc for a straight line, so the guard looks at a box or polygon that
 * moves near a wall even if it keeps to its plan. */
static bool swings_by_wall(const BodySim *sim, const Body *body, F64x2 path) {
    if (!(sim->traits & SIM_NEAR_WALL) || sim->height == 0) return false;
    const Geometry *geometry = body_geometry(body);
    return f64x2_extent(path) + swing_for(geometry->turn, geometry->mass_data.reach) >
           4 * body_slop(body);
}

static inline void note_stray(Step *step, BodyId id, bool strayed, bool far) {
    step->strays.items[step->strays.count] = (FastBody){id, far};
    step->strays.count += strayed | far;
}

/* Untouched, it keeps the precision of doubles. */
static inline void move_free(World *world, const Integrator *integrator, uint32_t index) {
    Body *body = &integrator->bodies[integrator->awake[index]];
    double drag = half_drag(body, integrator->dt);
    F64x2 velocity = f64x2_load(&body->def.velocity) * drag;
    F64x2 path = integrator_path(integrator, body, velocity);
    velocity += integrator->gravity * body->def.gravity_scale * integrator->dt;
    move_body(world, body, path, velocity * drag);
    body->supported = false;
    if (body->def.rotates) {
        const BodySim *sim = &world->step->sims.items[index];
        note_stray(world->step, sim->id, swings_by_wall(sim, body, path), false);
        turn_body(world, body, body_geometry(body)->first_spin);
    }
    finish_body(world, body);
}

/* Sets a rotating body's turn from the solver's, and enters its spin in the step's total. Returns
 * how far it may have put a corner from its plan. */
static double take_turn(Step *step, const BodySim *sim, const Body *body) {
    Geometry *geometry = body_geometry(body);
    Spin spin = step->spins.items[sim->slot];
    double planned = geometry->turn, inertia = body->def.mass * geometry->mass_data.unit_inertia;
    geometry->turn = clamp(spin.turn + 0.0F, -NUMBER_LIMIT, NUMBER_LIMIT);
    step->total.allowed += inertia * geometry->first_spin * geometry->first_spin;
    step->total.held += inertia * spin.spin * spin.spin;
    return sim->height == 0 ? 0 : swing_for(geometry->turn - planned, geometry->mass_data.reach);
}

static inline void move_pressed(World *world, const Integrator *integrator, uint32_t index) {
    Step *step = world->step;
    const BodySim *sim = &step->sims.items[index];
    Body *body = &integrator->bodies[integrator->awake[index]];
    Slot slot = step->slots.items[sim->slot];
    const Motion *motion = &step->motions.items[sim->slot];
    double drag = half_drag(body, integrator->dt), mass = body->def.mass;
    F64x2 gravity = integrator->gravity * body->def.gravity_scale;
    F64x2 before = f64x2_load(&body->def.velocity) * drag;
    /* Adding zero turns -0 into 0: the vector paths skip different work, which shows only there. */
    F64x2 path = f64x2_widen(&motion->dx) + 0.0, low, high;
    F64x2 velocity =
        f64x2_widen(&motion->vx) + 0.0 + gravity * (!slot.supported * step->substep / 2);
    step->total.mass += mass;
    step->total.allowed += mass * (f64x2_dot(before, before) + 2 * f64x2_dot(gravity, path));
    step->total.held += mass * f64x2_dot(velocity, velocity);

    bool rotates = sim->traits & SIM_ROTATES;
    double swung = rotates ? take_turn(step, sim, body) : 0;
    double strayed = f64x2_extent(path - f64x2_widen(sim->path));
    integrator_bounds(body, &low, &high);
    integrator_sweep(&low, &high, path, swung);
    bool doubtful = integrator_may_meet(integrator, low, high) & (strayed + swung > sim->margin);
    doubtful |= slot.sunk | (rotates && swings_by_wall(sim, body, path));
    note_stray(step, sim->id, doubtful, strayed > body_min_extent(body));

    move_body(world, body, path, velocity * drag);
    body->reported = true;
    body->supported = slot.supported;
    body->dropping &= !slot.supported;
    if (rotates) turn_body(world, body, step->spins.items[sim->slot].spin + 0.0F);
    finish_body(world, body);
}

/* Writes the indices of the free bodies of a run from the start of `sorted`, and those of the
 * pressed ones from its end. Returns how many are free. */
static inline uint32_t sort_run(const Step *step, const Integrator *integrator, uint32_t first,
                                uint32_t count, uint32_t *sorted) {
    const BodySim *sims = step->sims.items;
    uint32_t front = 0, back = count;
    for (uint32_t i = first; i < first + count; i++) {
        uint32_t slot = sims[i].slot;
        bool pressed = step->slots.items[slot].pressed;
        if (i + RUN < integrator->count) {
            prefetch(&step->slots.items[sims[i + RUN].slot]);
            prefetch(&step->motions.items[sims[i + RUN].slot]);
            prefetch(&sims[i + 3 * RUN < integrator->count ? i + 3 * RUN : i]);
        }
        integrator_foresee(integrator, i + RUN / 2);
        sorted[front] = sorted[back - 1] = i;
        front += !pressed;
        back -= pressed;
    }
    return front;
}

void finalize_bodies(World *world) {
    Step *step = world->step;
    const Integrator integrator = integrator_of(world);
    step->strays.count = 0;
    step->any_still = false;
    step->total = (EnergyBudget){0};
    step->slots.items[0].pressed = false;
    for (uint32_t first = 0; first < integrator.count; first += RUN) {
        uint32_t sorted[RUN] = {0},
                 count = integrator.count - first < RUN ? integrator.count - first : RUN;
        uint32_t free_count = sort_run(step, &integrator, first, count, sorted);
        for (uint32_t i = 0; i < free_count; i++) move_free(world, &integrator, sorted[i]);
        for (uint32_t i = count; i > free_count; i--)
            move_pressed(world, &integrator, sorted[i - 1]);
    }
    world->hash_is_stale = true;
}
