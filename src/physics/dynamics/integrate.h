/* How a body moves when nothing is in its way, for the stages of a step that visit every body. */
#pragma once

#include "physics/dynamics/pipeline.h"
#include "physics/f64x2.h"
#include "physics/prefetch.h"

/* How many bodies ahead to ask the cache for. */
#define BODY_LOOKAHEAD 24

/* What is the same for every body, copied so that the compiler knows that it does not change. */
typedef struct Integrator {
    F64x2 gravity;
    F64x2 low, high; /* Between these there is nothing static or kinematic. */
    double dt;
    Body *bodies;
    const BodyId *awake;
    uint32_t count;
} Integrator;

static inline Integrator integrator_of(const World *world) {
    F64x2 far = {INFINITY, INFINITY}, low = f64x2_load(&world->def.bounds_position);
    Integrator integrator = {f64x2_load(&world->def.gravity),
                             -far,
                             far,
                             world->step->dt,
                             world->bodies.items,
                             world->awake.items,
                             world->awake.count};
    if (world->hash.kinds & KINDS_BLOCKING) {
        integrator.low = far;
    } else if (world->def.bounded) {
        integrator.low = low;
        integrator.high = low + f64x2_load(&world->def.bounds_size);
    }
    return integrator;
}

static inline void integrator_foresee(const Integrator *integrator, uint32_t index) {
    if (index + BODY_LOOKAHEAD >= integrator->count) return;
    prefetch_bytes(&integrator->bodies[integrator->awake[index + BODY_LOOKAHEAD]], sizeof(Body));
}

/* Whether a box may be near anything static or kinematic: a quick test for open space. */
static inline bool integrator_may_meet(const Integrator *integrator, F64x2 low, F64x2 high) {
    return f64x2_any_at_most(low, integrator->low) || f64x2_any_at_most(integrator->high, high);
}

/* What drag leaves of a speed in half a step. Half is taken before a step and half after, so that
 * the distance is right to second order. */
static inline double half_drag(const Body *body, double dt) {
    return __builtin_expect(body->def.drag == 0, 1) ? 1 : exp(-body->def.drag * dt / 2);
}

/* `velocity` has had half of the drag. */
static inline F64x2 integrator_path(const Integrator *integrator, const Body *body,
                                    F64x2 velocity) {
    return (velocity + integrator->gravity * body->def.gravity_scale * (integrator->dt / 2)) *
           integrator->dt;
}

/* A rim is no faster than any other point may be. */
static inline double spin_after_half_drag(const Body *body, double spin, double dt) {
    double most = NUMBER_LIMIT / greater(body_geometry(body)->mass_data.reach, 1);
    return clamp(spin * half_drag(body, dt), -most, most);
}

/* As `body_bounds`. */
static inline void integrator_bounds(const Body *body, F64x2 *low, F64x2 *high) {
    *low = *high = f64x2_load(&body->def.position);
    if (body->def.shape == SHAPE_CIRCLE) {
        *low -= body->def.size.x;
        *high += body->def.size.x;
    } else if (body_is_upright(body)) {
        *high += f64x2_load(&body->def.size);
    } else {
        *low += f64x2_load(&body_geometry(body)->box.min);
        *high += f64x2_load(&body_geometry(body)->box.max);
    }
}

/* Grows bounds to cover a path, and a margin around that. */
static inline void integrator_sweep(F64x2 *low, F64x2 *high, F64x2 path, double margin) {
    *low = *low + f64x2_min(path, (F64x2){0, 0}) - margin;
    *high = *high + f64x2_max(path, (F64x2){0, 0}) + margin;
}
