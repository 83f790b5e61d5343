/* The solver's passes over contacts of which a body turns.
 *
 * A contact has one or two points on its plane, which are solved together, so that a box that lands
 * flat stays so. Both lie on one tangent, so they share one friction impulse. The points are fixed
 * on a, and b's arms follow them as the two move: equal and opposite impulses at one place keep
 * angular momentum. */
#pragma once

#include "physics/dynamics/contact_solver_plain.h"

/* Two points tell a turn from a push only while their equations are at least this unlike. */
#define LEAST_DETERMINANT 1e-3F

/* SIMD_WIDTH contacts, with their bodies. x is a body's spin and y its turn. */
typedef struct Turners {
    Pairs pairs;
    SimdRecords a, b;
    SimdFloat inverse_inertia_a, inverse_inertia_b; /* The spin that a unit of torque gives. */
    SimdFloat arm_a[2], arm_b[2], lever_a, lever_b;
    SimdFloat gap[2];
} Turners;

/* The speed that an impulse at one point gives at itself, and at the other. */
typedef struct Response {
    SimdFloat own[2], other;
} Response;

SIMD_INLINE void load_turners(const Solver *solver, const Batch *batch, const Anchors *arms, int at,
                              Turners *t) {
    const Pairs *pairs = &t->pairs;
    t->pairs = load_pairs(&solver->motions->vx, batch, at);
    t->a = simd_gather(&solver->spins->spin, batch->a + at);
    t->b = simd_gather(&solver->spins->spin, batch->b + at);
    t->inverse_inertia_a = pairs->share_a * t->a.z;
    t->inverse_inertia_b = pairs->share_b * t->b.z;
    SimdFloat dx = pairs->a.z - pairs->b.z, dy = pairs->a.w - pairs->b.w;
    SimdFloat apart = dx * pairs->nx + dy * pairs->ny, aside = dy * pairs->nx - dx * pairs->ny;
    SimdFloat slack = simd_load(arms->slack + at);
    SimdFloat slid = simd_within(aside - simd_load(arms->aside + at), slack);
    for (int i = 0; i < 2; i++) {
        SimdFloat arm_a = simd_load(arms->a[i] + at), arm_b = simd_load(arms->b[i] + at);
        t->gap[i] = simd_load(arms->gap[i] + at) + (apart + (arm_a * t->a.y - arm_b * t->b.y));
        t->arm_a[i] = arm_a;
        t->arm_b[i] = arm_b - slid;
    }
    t->lever_a = simd_load(arms->lever_a + at);
    t->lever_b =
        simd_load(arms->lever_b + at) + simd_within(apart - simd_load(arms->apart + at), slack);
}

SIMD_INLINE void store_turners(const Solver *solver, const Batch *batch, int at, const Turners *t) {
    simd_scatter(&solver->motions->vx, batch->a + at, t->pairs.a);
    simd_scatter(&solver->motions->vx, batch->b + at, t->pairs.b);
    simd_scatter(&solver->spins->spin, batch->a + at, t->a);
    simd_scatter(&solver->spins->spin, batch->b + at, t->b);
}

SIMD_INLINE SimdFloat speed_at(const Turners *t, int point) {
    return normal_speed(&t->pairs) + (t->arm_a[point] * t->a.x - t->arm_b[point] * t->b.x);
}

SIMD_INLINE SimdFloat response_between(const Turners *t, int from, int to) {
    return 1 + (t->inverse_inertia_a * t->arm_a[from] * t->arm_a[to] +
                t->inverse_inertia_b * t->arm_b[from] * t->arm_b[to]);
}

SIMD_INLINE Response response_of(const Turners *t) {
    return (Response){{response_between(t, 0, 0), response_between(t, 1, 1)},
                      response_between(t, 0, 1)};
}

SIMD_INLINE void add_pushes(Turners *t, SimdFloat first, SimdFloat second) {
    shove_by(&t->pairs, (first + second) * t->pairs.nx, (first + second) * t->pairs.ny);
    t->a.x += t->inverse_inertia_a * (t->arm_a[0] * first + t->arm_a[1] * second);
    t->b.x -= t->inverse_inertia_b * (t->arm_b[0] * first + t->arm_b[1] * second);
}

SIMD_INLINE void add_grip(Turners *t, SimdFloat tangent_impulse) {
    shove_by(&t->pairs, -tangent_impulse * t->pairs.ny, tangent_impulse * t->pairs.nx);
    t->a.x += t->inverse_inertia_a * t->lever_a * tangent_impulse;
    t->b.x -= t->inverse_inertia_b * t->lever_b * tangent_impulse;
}

SIMD_INLINE void add_roll(Turners *t, SimdFloat roll) {
    t->a.x += t->inverse_inertia_a * roll;
    t->b.x -= t->inverse_inertia_b * roll;
}

/* The tangent impulse that would stop the two from sliding. */
SIMD_INLINE SimdFloat grip_to_hold(const Turners *t) {
    SimdFloat ease = -1 / (1 + (t->inverse_inertia_a * t->lever_a * t->lever_a +
                                t->inverse_inertia_b * t->lever_b * t->lever_b));
    return (tangent_speed(&t->pairs) + (t->lever_a * t->a.x - t->lever_b * t->b.x)) * ease;
}

/* The least impulses, neither negative, that give at least the `wanted` speeds. Once the first is
 * known without its limit, solving each in turn is exact. Failing that, it starts as it was. */
SIMD_INLINE void solve_points(Response k, const SimdFloat wanted[2], SimdFloat normal_impulse[2]) {
    SimdFloat zero = {0}, product = k.own[0] * k.own[1], determinant = product - k.other * k.other;
    SimdMask sound = determinant > product * LEAST_DETERMINANT;
    SimdFloat inverse = 1 / simd_choose(sound, determinant, product), ease = 1 / product;
    SimdFloat first = (k.own[1] * wanted[0] - k.other * wanted[1]) * inverse;
    first = simd_max(simd_choose(sound, first, normal_impulse[0]), zero);
    normal_impulse[1] = simd_max((wanted[1] - k.other * first) * (k.own[0] * ease), zero);
    normal_impulse[0] =
        simd_max((wanted[0] - k.other * normal_impulse[1]) * (k.own[1] * ease), zero);
}

SIMD_INLINE Anchors *arms_at(const Solver *solver, uint32_t index, uint32_t end) {
    if (index + LOOKAHEAD < end)
        prefetch_bytes(&solver->arms[solver->order[index + LOOKAHEAD]], sizeof(Anchors));
    return &solver->arms[solver->order[index]];
}

/* A bounce is made up to a substep early, when two circles' centres are not yet in line with it.
 * This moves them as if it had been made on time, which keeps their angular momentum. */
SIMD_INLINE void postpone(Turners *t, const Pairs *before, SimdFloat early) {
    Pairs *pairs = &t->pairs;
    pairs->a.z -= (pairs->a.x - before->a.x) * early;
    pairs->a.w -= (pairs->a.y - before->a.y) * early;
    pairs->b.z -= (pairs->b.x - before->b.x) * early;
    pairs->b.w -= (pairs->b.y - before->b.y) * early;
}

SIMD_INLINE bool bounce_lanes(const Solver *solver, const Batch *batch, const Anchors *arms,
                              Bounces *bounces, int at) {
    SimdFloat restitution = simd_load(bounces->restitution + at), zero = {0};
    if (!simd_bits(restitution > 0)) return false;
    Turners t;
    load_turners(solver, batch, arms, at, &t);
    SimdFloat threshold =
        simd_load(bounces->threshold + at) + simd_load(batch->normal_impulse + at);
    SimdFloat wanted[2], normal_impulse[2] = {zero, zero}, fastest = zero;
    for (int i = 0; i < 2; i++) {
        SimdFloat speed = speed_at(&t, i), closing = simd_load(bounces->lean + at) - speed;
        SimdMask hit = (restitution > 0) & (closing > threshold) &
                       (t.gap[i] + speed * (solver->substep * FORESIGHT) < 0);
        wanted[i] = simd_choose(hit, closing + closing * restitution, simd_all(-NO_POINT));
        fastest = simd_max(fastest, simd_keep(hit, closing));
    }
    if (!simd_bits(fastest > 0)) return false;

    simd_store(bounces->speed + at, simd_max(simd_load(bounces->speed + at), fastest));
    stir(solver, batch, at, simd_bits(fastest > 0));
    Pairs before = t.pairs;
    solve_points(response_of(&t), wanted, normal_impulse);
    add_pushes(&t, normal_impulse[0], normal_impulse[1]);
    SimdFloat most = (normal_impulse[0] + normal_impulse[1]) * simd_load(batch->friction + at);
    add_grip(&t, simd_within(grip_to_hold(&t), most));
    SimdMask round = (fastest > 0) & (simd_load(arms->slack + at) == 0) & (before.share_b > 0);
    SimdFloat early = simd_max(t.gap[0], zero) / simd_choose(round, fastest, simd_all(1));
    postpone(&t, &before, simd_keep(round, simd_min(early, simd_all(solver->substep))));
    store_turners(solver, batch, at, &t);
    return true;
}

static bool bounce_turning(const Solver *restrict solver, uint32_t from, uint32_t to) {
    bool any = false;
    for (uint32_t i = from; i < to; i++) {
        const Batch *batch = next_batch(solver, i);
        uint32_t index = solver->order[i];
        for (int at = 0; at < BATCH_WIDTH; at += SIMD_WIDTH)
            any |= bounce_lanes(solver, batch, &solver->arms[index], &solver->bounces[index], at);
    }
    return any;
}

static void warm_start_turning(const Solver *restrict solver, uint32_t from, uint32_t to) {
    for (uint32_t i = from; i < to; i++) {
        const Batch *batch = next_batch(solver, i);
        const Anchors *arms = arms_at(solver, i, to);
        for (int at = 0; at < BATCH_WIDTH; at += SIMD_WIDTH) {
            SimdFloat normal_impulse = simd_load(batch->normal_impulse + at),
                      second = simd_load(arms->second + at);
            if (!simd_bits(normal_impulse > 0)) continue;
            Turners t;
            load_turners(solver, batch, arms, at, &t);
            add_pushes(&t, normal_impulse - second, second);
            add_roll(&t, simd_load(arms->roll + at));
            add_grip(&t, simd_load(batch->tangent_impulse + at));
            store_turners(solver, batch, at, &t);
        }
    }
}

SIMD_INLINE void resist_rolling(Anchors *arms, int at, Turners *t, SimdFloat normal_impulse) {
    SimdFloat rolling = simd_load(arms->rolling + at),
              inverse_inertia = t->inverse_inertia_a + t->inverse_inertia_b;
    if (!simd_bits(rolling > 0)) return;
    SimdFloat old = simd_load(arms->roll + at);
    SimdFloat to_hold =
        (t->b.x - t->a.x) / simd_choose(inverse_inertia > 0, inverse_inertia, simd_all(1));
    SimdFloat roll = simd_within(old + to_hold, rolling * normal_impulse);
    simd_store(arms->roll + at, roll);
    add_roll(t, roll - old);
}

/* Gives each point the speed `least`, or as much of it as springs of that `give` allow. */
SIMD_INLINE SimdFloat settle_points(Batch *batch, Anchors *arms, int at, Turners *t,
                                    const SimdFloat least[2], const SimdFloat give[2]) {
    SimdFloat second = simd_load(arms->second + at);
    SimdFloat old[2] = {simd_load(batch->normal_impulse + at) - second, second},
              normal_impulse[2] = {old[0], old[1]};
    Response k = response_of(t);
    SimdFloat wanted[2];
    for (int i = 0; i < 2; i++) {
        wanted[i] = (k.own[i] * old[i] + k.other * old[1 - i]) + (least[i] - speed_at(t, i));
        k.own[i] *= give[i];
    }
    solve_points(k, wanted, normal_impulse);
    add_pushes(t, normal_impulse[0] - old[0], normal_impulse[1] - old[1]);
    SimdFloat total = normal_impulse[0] + normal_impulse[1],
              old_grip = simd_load(batch->tangent_impulse + at);
    resist_rolling(arms, at, t, total);
    SimdFloat tangent_impulse =
        simd_within(old_grip + grip_to_hold(t), total * simd_load(batch->friction + at));
    add_grip(t, tangent_impulse - old_grip);
    simd_store(batch->normal_impulse + at, total);
    simd_store(arms->second + at, normal_impulse[1]);
    simd_store(batch->tangent_impulse + at, tangent_impulse);
    return total;
}

static void solve_turning(const Solver *restrict solver, uint32_t from, uint32_t to,
                          Softness spring) {
    float per_substep = 1 / solver->substep, softness = 1 / spring.stiff;
    for (uint32_t i = from; i < to; i++) {
        Batch *batch = next_batch(solver, i);
        Anchors *arms = arms_at(solver, i, to);
        for (int at = 0; at < BATCH_WIDTH; at += SIMD_WIDTH) {
            Turners t;
            load_turners(solver, batch, arms, at, &t);
            SimdFloat least[2], give[2];
            for (int j = 0; j < 2; j++) {
                SimdFloat parting = simd_min(t.gap[j] * -spring.rate, simd_all(PARTING_SPEED));
                least[j] = simd_choose(t.gap[j] > 0, t.gap[j] * -per_substep, parting);
                give[j] = simd_choose(t.gap[j] > 0, simd_all(1), simd_all(softness));
            }
            SimdFloat normal_impulse = settle_points(batch, arms, at, &t, least, give);
            simd_store(batch->peak + at, simd_max(simd_load(batch->peak + at), normal_impulse));
            store_turners(solver, batch, at, &t);
        }
    }
}

static void relax_turning(const Solver *restrict solver, uint32_t from, uint32_t to) {
    float per_substep = 1 / solver->substep;
    for (uint32_t i = from; i < to; i++) {
        Batch *batch = next_batch(solver, i);
        Anchors *arms = arms_at(solver, i, to);
        for (int at = 0; at < BATCH_WIDTH; at += SIMD_WIDTH) {
            SimdMask loaded = simd_load(batch->normal_impulse + at) > 0;
            if (!simd_bits(loaded)) continue;
            Turners t;
            load_turners(solver, batch, arms, at, &t);
            SimdFloat least[2], give[2] = {simd_all(1), simd_all(1)};
            for (int j = 0; j < 2; j++) {
                SimdFloat room = simd_max(t.gap[j], (SimdFloat){0}) * -per_substep;
                least[j] = simd_choose(loaded, room, simd_all(-NO_POINT));
            }
            settle_points(batch, arms, at, &t, least, give);
            store_turners(solver, batch, at, &t);
        }
    }
}

static void measure_turning(const Solver *restrict solver, uint32_t from, uint32_t to) {
    for (uint32_t i = from; i < to; i++) {
        Batch *batch = next_batch(solver, i);
        for (int at = 0; at < BATCH_WIDTH; at += SIMD_WIDTH) {
            Turners t;
            load_turners(solver, batch, &solver->arms[solver->order[i]], at, &t);
            simd_store(batch->gap + at, simd_min(t.gap[0], t.gap[1]));
        }
    }
}
