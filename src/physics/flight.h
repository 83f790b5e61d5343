/* How a body moves when nothing is in its way, for the stages of a step that visit every body. */
#pragma once

#include "physics/prefetch.h"
#include "physics/step.h"
#include "physics/twin.h"

/* How many bodies ahead to ask the cache for. */
#define BODY_LOOKAHEAD 24

/* What is the same for every body, copied so that the compiler knows that it does not change. */
typedef struct Flight {
    Twin gravity;
    Twin low, high; /* Between these there is nothing static or kinematic. */
    double dt;
    Body *bodies;
    const BodyId *awake;
    uint32_t count;
} Flight;

static inline Flight flight_of(const World *world) {
    Twin far = {INFINITY, INFINITY}, low = twin_load(&world->def.bounds_position);
    Flight flight = {twin_load(&world->def.gravity),
                     -far,
                     far,
                     world->step->dt,
                     world->bodies.items,
                     world->awake.items,
                     world->awake.count};
    if (world->hash.kinds & KINDS_BLOCKING) {
        flight.low = far;
    } else if (world->def.bounded) {
        flight.low = low;
        flight.high = low + twin_load(&world->def.bounds_size);
    }
    return flight;
}

static inline void flight_foresee(const Flight *flight, uint32_t index) {
    if (index + BODY_LOOKAHEAD >= flight->count) return;
    prefetch_bytes(&flight->bodies[flight->awake[index + BODY_LOOKAHEAD]], sizeof(Body));
}

/* Whether a box may be near anything static or kinematic: a quick test for open space. */
static inline bool flight_may_meet(const Flight *flight, Twin low, Twin high) {
    return twin_any_at_most(low, flight->low) || twin_any_at_most(flight->high, high);
}

/* What drag leaves of a speed in half a step. Half is taken before a step and half after, so that
 * the distance is right to second order. */
static inline double half_drag(const Body *body, double dt) {
    return __builtin_expect(body->def.drag == 0, 1) ? 1 : exp(-body->def.drag * dt / 2);
}

/* `velocity` has had half of the drag. */
static inline Twin flight_path(const Flight *flight, const Body *body, Twin velocity) {
    return (velocity + flight->gravity * body->def.gravity_scale * (flight->dt / 2)) * flight->dt;
}

/* A rim is no faster than any other point may be. */
static inline double spin_after_half_drag(const Body *body, double spin, double dt) {
    double most = NUMBER_LIMIT / greater(body_figure(body)->bulk.reach, 1);
    return clamp(spin * half_drag(body, dt), -most, most);
}

/* As `body_bounds`. */
static inline void flight_bounds(const Body *body, Twin *low, Twin *high) {
    *low = *high = twin_load(&body->def.position);
    if (body->def.shape == SHAPE_CIRCLE) {
        *low -= body->def.size.x;
        *high += body->def.size.x;
    } else if (body_is_upright(body)) {
        *high += twin_load(&body->def.size);
    } else {
        *low += twin_load(&body_figure(body)->box.min);
        *high += twin_load(&body_figure(body)->box.max);
    }
}

/* Grows bounds to cover a path, and a margin around that. */
static inline void flight_sweep(Twin *low, Twin *high, Twin path, double margin) {
    *low = *low + twin_min(path, (Twin){0, 0}) - margin;
    *high = *high + twin_max(path, (Twin){0, 0}) + margin;
}
