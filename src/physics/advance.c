/* Moves the awake bodies at the end of a step: as the solver says, or else as they planned. */
#include "physics/flight.h"
#include "physics/prefetch.h"
#include "physics/sleep.h"

/* Pixels a second. A body that nothing holds must be far slower, or it is merely drifting. */
#define STILL_SPEED 1.0
#define DRIFT_SPEED 0.01
/* Bodies are sorted into pressed and free this many at a time, for a branch would be a guess. */
#define RUN 32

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

/* Turns a rotating body about its centre of mass, once that has been moved. */
static void turn_body(const World *world, Body *body, double spin) {
    Figure *figure = body_figure(body);
    Vec2 centre = figure->centre;
    figure->extras.spin = spin_after_half_drag(body, spin, world->step->dt);
    body_add_angle(body, figure->turn);
    if (vec2_differ(centre, figure->centre))
        body_advance(world, body, vec2_add(body->def.position, vec2_sub(centre, figure->centre)));
}

/* As `body_advance`, along `path`. `velocity` is what it ends with. */
static inline void move_body(const World *world, Body *restrict body, Twin path, Twin velocity) {
    Twin from = twin_load(&body->def.position), to = twin_within_limit(from + path);
    Twin back = from - to;
    if (body->moved_tick == world->tick) {
        back += twin_widen(body->back);
    } else if (body->def.extras) {
        body_figure(body)->back_turn = 0;
    }
    body->moved_tick = world->tick;
    twin_narrow(body->back, back);
    twin_store(&body->def.position, to);
    twin_store(&body->def.velocity, twin_within_limit(velocity));
    twin_store(&body->motion, path);
}

static inline void finish_body(World *world, Body *body) {
    if (world->def.sleep) time_rest(world, body);
    if (__builtin_expect(body->carrier == NO_BODY && !body->rode, 1)) return;
    body->rode = body->carrier != NO_BODY;
    if (world->step->parts_left == 0) body->carrier = NO_BODY;
}

/* Contacts take a corner's arc for a straight line, so the guard looks at a box or polygon that
 * moves near a wall even if it keeps to its plan. */
static bool swings_by_wall(const Flier *flier, const Body *body, Twin path) {
    if (!(flier->traits & FLIER_NEAR_WALL) || flier->height == 0) return false;
    const Figure *figure = body_figure(body);
    return twin_extent(path) + swing_for(figure->turn, figure->bulk.reach) > 4 * body_slop(body);
}

static inline void note_stray(Step *step, BodyId id, bool strayed, bool far) {
    step->strays.items[step->strays.count] = (Stray){id, far};
    step->strays.count += strayed | far;
}

/* Untouched, it keeps the precision of doubles. */
static inline void move_free(World *world, const Flight *flight, uint32_t index) {
    Body *body = &flight->bodies[flight->awake[index]];
    double drag = half_drag(body, flight->dt);
    Twin velocity = twin_load(&body->def.velocity) * drag;
    Twin path = flight_path(flight, body, velocity);
    velocity += flight->gravity * body->def.gravity_scale * flight->dt;
    move_body(world, body, path, velocity * drag);
    body->supported = false;
    if (body->def.rotates) {
        const Flier *flier = &world->step->fliers.items[index];
        note_stray(world->step, flier->id, swings_by_wall(flier, body, path), false);
        turn_body(world, body, body_figure(body)->first_spin);
    }
    finish_body(world, body);
}

/* Sets a rotating body's turn from the solver's, and enters its spin in the step's total. Returns
 * how far it may have put a corner from its plan. */
static double take_turn(Step *step, const Flier *flier, const Body *body) {
    Figure *figure = body_figure(body);
    Spin spin = step->spins.items[flier->slot];
    double planned = figure->turn, inertia = body->def.mass * figure->bulk.gyration;
    figure->turn = clamp(spin.turn + 0.0F, -NUMBER_LIMIT, NUMBER_LIMIT);
    step->total.allowed += inertia * figure->first_spin * figure->first_spin;
    step->total.held += inertia * spin.spin * spin.spin;
    return flier->height == 0 ? 0 : swing_for(figure->turn - planned, figure->bulk.reach);
}

static inline void move_pressed(World *world, const Flight *flight, uint32_t index) {
    Step *step = world->step;
    const Flier *flier = &step->fliers.items[index];
    Body *body = &flight->bodies[flight->awake[index]];
    Slot slot = step->slots.items[flier->slot];
    const Motion *motion = &step->motions.items[flier->slot];
    double drag = half_drag(body, flight->dt), mass = body->def.mass;
    Twin gravity = flight->gravity * body->def.gravity_scale;
    Twin before = twin_load(&body->def.velocity) * drag;
    /* Adding zero turns -0 into 0: the vector paths skip different work, which shows only there. */
    Twin path = twin_widen(&motion->dx) + 0.0, low, high;
    Twin velocity = twin_widen(&motion->vx) + 0.0 + gravity * (!slot.supported * step->substep / 2);
    step->total.mass += mass;
    step->total.allowed += mass * (twin_dot(before, before) + 2 * twin_dot(gravity, path));
    step->total.held += mass * twin_dot(velocity, velocity);

    bool rotates = flier->traits & FLIER_ROTATES;
    double swung = rotates ? take_turn(step, flier, body) : 0;
    double strayed = twin_extent(path - twin_widen(flier->path));
    flight_bounds(body, &low, &high);
    flight_sweep(&low, &high, path, swung);
    bool doubtful = flight_may_meet(flight, low, high) & (strayed + swung > flier->margin);
    doubtful |= slot.sunk | (rotates && swings_by_wall(flier, body, path));
    note_stray(step, flier->id, doubtful, strayed > body_girth(body));

    move_body(world, body, path, velocity * drag);
    body->reported = true;
    body->supported = slot.supported;
    body->dropping &= !slot.supported;
    if (rotates) turn_body(world, body, step->spins.items[flier->slot].spin + 0.0F);
    finish_body(world, body);
}

/* Writes the indices of the free bodies of a run from the start of `sorted`, and those of the
 * pressed ones from its end. Returns how many are free. */
static inline uint32_t sort_run(const Step *step, const Flight *flight, uint32_t first,
                                uint32_t count, uint32_t *sorted) {
    const Flier *fliers = step->fliers.items;
    uint32_t front = 0, back = count;
    for (uint32_t i = first; i < first + count; i++) {
        uint32_t slot = fliers[i].slot;
        bool pressed = step->slots.items[slot].pressed;
        if (i + RUN < flight->count) {
            prefetch(&step->slots.items[fliers[i + RUN].slot]);
            prefetch(&step->motions.items[fliers[i + RUN].slot]);
            prefetch(&fliers[i + 3 * RUN < flight->count ? i + 3 * RUN : i]);
        }
        flight_foresee(flight, i + RUN / 2);
        sorted[front] = sorted[back - 1] = i;
        front += !pressed;
        back -= pressed;
    }
    return front;
}

void advance_bodies(World *world) {
    Step *step = world->step;
    const Flight flight = flight_of(world);
    step->strays.count = 0;
    step->any_still = false;
    step->total = (Account){0};
    step->slots.items[0].pressed = false;
    for (uint32_t first = 0; first < flight.count; first += RUN) {
        uint32_t sorted[RUN] = {0}, count = flight.count - first < RUN ? flight.count - first : RUN;
        uint32_t free_count = sort_run(step, &flight, first, count, sorted);
        for (uint32_t i = 0; i < free_count; i++) move_free(world, &flight, sorted[i]);
        for (uint32_t i = count; i > free_count; i--) move_pressed(world, &flight, sorted[i - 1]);
    }
    world->hash_is_stale = true;
}
