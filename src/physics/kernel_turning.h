/* The solver's passes over contacts of which a body turns.
 *
 * A contact has one or two points on its plane, which are solved together, so that a box that lands
 * flat stays so. Both lie on one tangent, so they share one friction impulse. The points are fixed
 * on a, and b's arms follow them as the two move: equal and opposite impulses at one place keep
 * angular momentum. */
#pragma once

#include "physics/kernel_plain.h"

/* Two points tell a turn from a push only while their equations are at least this unlike. */
#define LEAST_DETERMINANT 1e-3F

/* LANE_COUNT contacts, with their bodies. x is a body's spin and y its turn. */
typedef struct Turners {
    Pairs pairs;
    LaneRecords a, b;
    Lanes agility_a, agility_b; /* The spin that a unit of torque gives. */
    Lanes arm_a[2], arm_b[2], lever_a, lever_b;
    Lanes gap[2];
} Turners;

/* The speed that an impulse at one point gives at itself, and at the other. */
typedef struct Response {
    Lanes own[2], other;
} Response;

LANES_INLINE void load_turners(const Solver *solver, const Batch *batch, const Arms *arms, int at,
                               Turners *t) {
    const Pairs *pairs = &t->pairs;
    t->pairs = load_pairs(&solver->motions->vx, batch, at);
    t->a = lanes_gather(&solver->spins->spin, batch->a + at);
    t->b = lanes_gather(&solver->spins->spin, batch->b + at);
    t->agility_a = pairs->share_a * t->a.z;
    t->agility_b = pairs->share_b * t->b.z;
    Lanes dx = pairs->a.z - pairs->b.z, dy = pairs->a.w - pairs->b.w;
    Lanes apart = dx * pairs->nx + dy * pairs->ny, aside = dy * pairs->nx - dx * pairs->ny;
    Lanes slack = lanes_load(arms->slack + at);
    Lanes slid = lanes_within(aside - lanes_load(arms->aside + at), slack);
    for (int i = 0; i < 2; i++) {
        Lanes arm_a = lanes_load(arms->a[i] + at), arm_b = lanes_load(arms->b[i] + at);
        t->gap[i] = lanes_load(arms->gap[i] + at) + (apart + (arm_a * t->a.y - arm_b * t->b.y));
        t->arm_a[i] = arm_a;
        t->arm_b[i] = arm_b - slid;
    }
    t->lever_a = lanes_load(arms->lever_a + at);
    t->lever_b =
        lanes_load(arms->lever_b + at) + lanes_within(apart - lanes_load(arms->apart + at), slack);
}

LANES_INLINE void store_turners(const Solver *solver, const Batch *batch, int at,
                                const Turners *t) {
    lanes_scatter(&solver->motions->vx, batch->a + at, t->pairs.a);
    lanes_scatter(&solver->motions->vx, batch->b + at, t->pairs.b);
    lanes_scatter(&solver->spins->spin, batch->a + at, t->a);
    lanes_scatter(&solver->spins->spin, batch->b + at, t->b);
}

LANES_INLINE Lanes speed_at(const Turners *t, int point) {
    return normal_speed(&t->pairs) + (t->arm_a[point] * t->a.x - t->arm_b[point] * t->b.x);
}

LANES_INLINE Lanes response_between(const Turners *t, int from, int to) {
    return 1 + (t->agility_a * t->arm_a[from] * t->arm_a[to] +
                t->agility_b * t->arm_b[from] * t->arm_b[to]);
}

LANES_INLINE Response response_of(const Turners *t) {
    return (Response){{response_between(t, 0, 0), response_between(t, 1, 1)},
                      response_between(t, 0, 1)};
}

LANES_INLINE void add_pushes(Turners *t, Lanes first, Lanes second) {
    shove_by(&t->pairs, (first + second) * t->pairs.nx, (first + second) * t->pairs.ny);
    t->a.x += t->agility_a * (t->arm_a[0] * first + t->arm_a[1] * second);
    t->b.x -= t->agility_b * (t->arm_b[0] * first + t->arm_b[1] * second);
}

LANES_INLINE void add_grip(Turners *t, Lanes grip) {
    shove_by(&t->pairs, -grip * t->pairs.ny, grip * t->pairs.nx);
    t->a.x += t->agility_a * t->lever_a * grip;
    t->b.x -= t->agility_b * t->lever_b * grip;
}

LANES_INLINE void add_roll(Turners *t, Lanes roll) {
    t->a.x += t->agility_a * roll;
    t->b.x -= t->agility_b * roll;
}

/* The tangent impulse that would stop the two from sliding. */
LANES_INLINE Lanes grip_to_hold(const Turners *t) {
    Lanes ease =
        -1 /
        (1 + (t->agility_a * t->lever_a * t->lever_a + t->agility_b * t->lever_b * t->lever_b));
    return (tangent_speed(&t->pairs) + (t->lever_a * t->a.x - t->lever_b * t->b.x)) * ease;
}

/* The least impulses, neither negative, that give at least the `wanted` speeds. Once the first is
 * known without its limit, solving each in turn is exact. Failing that, it starts as it was. */
LANES_INLINE void solve_points(Response k, const Lanes wanted[2], Lanes push[2]) {
    Lanes zero = {0}, product = k.own[0] * k.own[1], determinant = product - k.other * k.other;
    LaneMask sound = determinant > product * LEAST_DETERMINANT;
    Lanes inverse = 1 / lanes_choose(sound, determinant, product), ease = 1 / product;
    Lanes first = (k.own[1] * wanted[0] - k.other * wanted[1]) * inverse;
    first = lanes_max(lanes_choose(sound, first, push[0]), zero);
    push[1] = lanes_max((wanted[1] - k.other * first) * (k.own[0] * ease), zero);
    push[0] = lanes_max((wanted[0] - k.other * push[1]) * (k.own[1] * ease), zero);
}

LANES_INLINE Arms *arms_at(const Solver *solver, uint32_t index, uint32_t end) {
    if (index + LOOKAHEAD < end)
        prefetch_bytes(&solver->arms[solver->order[index + LOOKAHEAD]], sizeof(Arms));
    return &solver->arms[solver->order[index]];
}

/* A bounce is made up to a substep early, when two circles' centres are not yet in line with it.
 * This moves them as if it had been made on time, which keeps their angular momentum. */
LANES_INLINE void postpone(Turners *t, const Pairs *before, Lanes early) {
    Pairs *pairs = &t->pairs;
    pairs->a.z -= (pairs->a.x - before->a.x) * early;
    pairs->a.w -= (pairs->a.y - before->a.y) * early;
    pairs->b.z -= (pairs->b.x - before->b.x) * early;
    pairs->b.w -= (pairs->b.y - before->b.y) * early;
}

LANES_INLINE bool bounce_lanes(const Solver *solver, const Batch *batch, const Arms *arms,
                               Bounces *bounces, int at) {
    Lanes restitution = lanes_load(bounces->restitution + at), zero = {0};
    if (!lanes_bits(restitution > 0)) return false;
    Turners t;
    load_turners(solver, batch, arms, at, &t);
    Lanes threshold = lanes_load(bounces->threshold + at) + lanes_load(batch->push + at);
    Lanes wanted[2], push[2] = {zero, zero}, fastest = zero;
    for (int i = 0; i < 2; i++) {
        Lanes speed = speed_at(&t, i), closing = lanes_load(bounces->lean + at) - speed;
        LaneMask hit = (restitution > 0) & (closing > threshold) &
                       (t.gap[i] + speed * (solver->substep * FORESIGHT) < 0);
        wanted[i] = lanes_choose(hit, closing + closing * restitution, lanes_all(-NO_POINT));
        fastest = lanes_max(fastest, lanes_keep(hit, closing));
    }
    if (!lanes_bits(fastest > 0)) return false;

    lanes_store(bounces->speed + at, lanes_max(lanes_load(bounces->speed + at), fastest));
    stir(solver, batch, at, lanes_bits(fastest > 0));
    Pairs before = t.pairs;
    solve_points(response_of(&t), wanted, push);
    add_pushes(&t, push[0], push[1]);
    Lanes most = (push[0] + push[1]) * lanes_load(batch->friction + at);
    add_grip(&t, lanes_within(grip_to_hold(&t), most));
    LaneMask round = (fastest > 0) & (lanes_load(arms->slack + at) == 0) & (before.share_b > 0);
    Lanes early = lanes_max(t.gap[0], zero) / lanes_choose(round, fastest, lanes_all(1));
    postpone(&t, &before, lanes_keep(round, lanes_min(early, lanes_all(solver->substep))));
    store_turners(solver, batch, at, &t);
    return true;
}

static bool bounce_turning(const Solver *restrict solver, uint32_t from, uint32_t to) {
    bool any = false;
    for (uint32_t i = from; i < to; i++) {
        const Batch *batch = next_batch(solver, i);
        uint32_t index = solver->order[i];
        for (int at = 0; at < BATCH_WIDTH; at += LANE_COUNT)
            any |= bounce_lanes(solver, batch, &solver->arms[index], &solver->bounces[index], at);
    }
    return any;
}

static void warm_start_turning(const Solver *restrict solver, uint32_t from, uint32_t to) {
    for (uint32_t i = from; i < to; i++) {
        const Batch *batch = next_batch(solver, i);
        const Arms *arms = arms_at(solver, i, to);
        for (int at = 0; at < BATCH_WIDTH; at += LANE_COUNT) {
            Lanes push = lanes_load(batch->push + at), second = lanes_load(arms->second + at);
            if (!lanes_bits(push > 0)) continue;
            Turners t;
            load_turners(solver, batch, arms, at, &t);
            add_pushes(&t, push - second, second);
            add_roll(&t, lanes_load(arms->roll + at));
            add_grip(&t, lanes_load(batch->grip + at));
            store_turners(solver, batch, at, &t);
        }
    }
}

LANES_INLINE void resist_rolling(Arms *arms, int at, Turners *t, Lanes push) {
    Lanes rolling = lanes_load(arms->rolling + at), agility = t->agility_a + t->agility_b;
    if (!lanes_bits(rolling > 0)) return;
    Lanes old = lanes_load(arms->roll + at);
    Lanes to_hold = (t->b.x - t->a.x) / lanes_choose(agility > 0, agility, lanes_all(1));
    Lanes roll = lanes_within(old + to_hold, rolling * push);
    lanes_store(arms->roll + at, roll);
    add_roll(t, roll - old);
}

/* Gives each point the speed `least`, or as much of it as springs of that `give` allow. */
LANES_INLINE Lanes settle_points(Batch *batch, Arms *arms, int at, Turners *t, const Lanes least[2],
                                 const Lanes give[2]) {
    Lanes second = lanes_load(arms->second + at);
    Lanes old[2] = {lanes_load(batch->push + at) - second, second}, push[2] = {old[0], old[1]};
    Response k = response_of(t);
    Lanes wanted[2];
    for (int i = 0; i < 2; i++) {
        wanted[i] = (k.own[i] * old[i] + k.other * old[1 - i]) + (least[i] - speed_at(t, i));
        k.own[i] *= give[i];
    }
    solve_points(k, wanted, push);
    add_pushes(t, push[0] - old[0], push[1] - old[1]);
    Lanes total = push[0] + push[1], old_grip = lanes_load(batch->grip + at);
    resist_rolling(arms, at, t, total);
    Lanes grip = lanes_within(old_grip + grip_to_hold(t), total * lanes_load(batch->friction + at));
    add_grip(t, grip - old_grip);
    lanes_store(batch->push + at, total);
    lanes_store(arms->second + at, push[1]);
    lanes_store(batch->grip + at, grip);
    return total;
}

static void solve_turning(const Solver *restrict solver, uint32_t from, uint32_t to,
                          Spring spring) {
    float per_substep = 1 / solver->substep, softness = 1 / spring.stiff;
    for (uint32_t i = from; i < to; i++) {
        Batch *batch = next_batch(solver, i);
        Arms *arms = arms_at(solver, i, to);
        for (int at = 0; at < BATCH_WIDTH; at += LANE_COUNT) {
            Turners t;
            load_turners(solver, batch, arms, at, &t);
            Lanes least[2], give[2];
            for (int j = 0; j < 2; j++) {
                Lanes parting = lanes_min(t.gap[j] * -spring.rate, lanes_all(PARTING_SPEED));
                least[j] = lanes_choose(t.gap[j] > 0, t.gap[j] * -per_substep, parting);
                give[j] = lanes_choose(t.gap[j] > 0, lanes_all(1), lanes_all(softness));
            }
            Lanes push = settle_points(batch, arms, at, &t, least, give);
            lanes_store(batch->peak + at, lanes_max(lanes_load(batch->peak + at), push));
            store_turners(solver, batch, at, &t);
        }
    }
}

static void relax_turning(const Solver *restrict solver, uint32_t from, uint32_t to) {
    float per_substep = 1 / solver->substep;
    for (uint32_t i = from; i < to; i++) {
        Batch *batch = next_batch(solver, i);
        Arms *arms = arms_at(solver, i, to);
        for (int at = 0; at < BATCH_WIDTH; at += LANE_COUNT) {
            LaneMask loaded = lanes_load(batch->push + at) > 0;
            if (!lanes_bits(loaded)) continue;
            Turners t;
            load_turners(solver, batch, arms, at, &t);
            Lanes least[2], give[2] = {lanes_all(1), lanes_all(1)};
            for (int j = 0; j < 2; j++) {
                Lanes room = lanes_max(t.gap[j], (Lanes){0}) * -per_substep;
                least[j] = lanes_choose(loaded, room, lanes_all(-NO_POINT));
            }
            settle_points(batch, arms, at, &t, least, give);
            store_turners(solver, batch, at, &t);
        }
    }
}

static void measure_turning(const Solver *restrict solver, uint32_t from, uint32_t to) {
    for (uint32_t i = from; i < to; i++) {
        Batch *batch = next_batch(solver, i);
        for (int at = 0; at < BATCH_WIDTH; at += LANE_COUNT) {
            Turners t;
            load_turners(solver, batch, &solver->arms[solver->order[i]], at, &t);
            lanes_store(batch->gap + at, lanes_min(t.gap[0], t.gap[1]));
        }
    }
}
