/* The solver's passes over contacts of which neither body turns. Each takes a range of batches. */
#pragma once

#include "core/vec2.h"
#include "physics/dynamics/solver.h"
#include "physics/prefetch.h"
#include "physics/simd.h"

/* How fast overlapping bodies are eased apart, in pixels a second. */
#define PARTING_SPEED 240.0F
/* A bounce looks this many substeps ahead. With just one, rounding could leave a contact that
 * closes at the very end of a substep to the springs, which would not bounce it. */
#define FORESIGHT 1.01F
/* How many batches ahead to ask the cache for. */
#define LOOKAHEAD 3

typedef struct Softness {
    float rate;     /* The parting speed for each pixel of overlap. */
    float stiff;    /* The share of the impulse that a rigid contact would give. */
    float yielding; /* The share of the impulse so far that it takes back. */
} Softness;

/* SIMD_WIDTH contacts, with their bodies. x and y are velocity, z and w displacement. */
typedef struct Pairs {
    SimdRecords a, b;
    SimdFloat nx, ny, share_a, share_b;
} Pairs;

SIMD_INLINE Pairs load_pairs(const float *motions, const Batch *batch, int at) {
    return (Pairs){simd_gather(motions, batch->a + at), simd_gather(motions, batch->b + at),
                   simd_load(batch->nx + at),           simd_load(batch->ny + at),
                   simd_load(batch->share_a + at),      simd_load(batch->share_b + at)};
}

SIMD_INLINE SimdFloat gap_now(const Pairs *pairs, const Batch *batch, int at) {
    return simd_load(batch->gap + at) +
           ((pairs->a.z - pairs->b.z) * pairs->nx + (pairs->a.w - pairs->b.w) * pairs->ny);
}

SIMD_INLINE SimdFloat normal_speed(const Pairs *pairs) {
    return (pairs->a.x - pairs->b.x) * pairs->nx + (pairs->a.y - pairs->b.y) * pairs->ny;
}

SIMD_INLINE SimdFloat tangent_speed(const Pairs *pairs) {
    return (pairs->a.y - pairs->b.y) * pairs->nx - (pairs->a.x - pairs->b.x) * pairs->ny;
}

SIMD_INLINE SimdFloat simd_within(SimdFloat value, SimdFloat most) {
    return simd_max(-most, simd_min(value, most));
}

SIMD_INLINE void shove_by(Pairs *pairs, SimdFloat x, SimdFloat y) {
    pairs->a.x += pairs->share_a * x;
    pairs->a.y += pairs->share_a * y;
    pairs->b.x -= pairs->share_b * x;
    pairs->b.y -= pairs->share_b * y;
}

SIMD_INLINE void apply(float *motions, const Batch *batch, int at, Pairs *pairs,
                       SimdFloat normal_impulse, SimdFloat tangent_impulse) {
    shove_by(pairs, normal_impulse * pairs->nx - tangent_impulse * pairs->ny,
             normal_impulse * pairs->ny + tangent_impulse * pairs->nx);
    simd_scatter(motions, batch->a + at, pairs->a);
    simd_scatter(motions, batch->b + at, pairs->b);
}

SIMD_INLINE Batch *next_batch(const Solver *solver, uint32_t index) {
    if (index + LOOKAHEAD < solver->batch_count)
        prefetch_bytes(&solver->batches[solver->order[index + LOOKAHEAD]], sizeof(Batch));
    return &solver->batches[solver->order[index]];
}

/* Notes that some lanes of a batch have bounced. */
SIMD_INLINE void stir(const Solver *solver, const Batch *batch, int at, unsigned lanes) {
    for (; lanes; lanes &= lanes - 1) {
        int lane = at + __builtin_ctz(lanes);
        solver->stirred[solver->homes[batch->a[lane] / 4]] = true;
        solver->stirred[solver->homes[batch->b[lane] / 4]] = true;
    }
}

/* The first batch from `index` on that needs a look, which it is about to have. */
SIMD_INLINE uint32_t skip_calm(const Solver *solver, uint32_t index) {
    for (; index < solver->home_count; index++) {
        if (!solver->stirred[index + 1]) continue;
        solver->stirred[index + 1] = false;
        break;
    }
    return index;
}

/* Bounces the contacts that would close in this substep, faster than their load accounts for. False
 * if none did. */
static bool bounce_plain(const Solver *restrict solver, uint32_t from, uint32_t to) {
    float *motions = &solver->motions->vx;
    bool any = false;
    for (uint32_t i = skip_calm(solver, from); i < to; i = skip_calm(solver, i + 1)) {
        const Batch *batch = next_batch(solver, i);
        Bounces *bounces = &solver->bounces[solver->order[i]];
        for (int at = 0; at < BATCH_WIDTH; at += SIMD_WIDTH) {
            SimdFloat restitution = simd_load(bounces->restitution + at);
            SimdMask hit = restitution > 0;
            if (!simd_bits(hit)) continue;
            Pairs pairs = load_pairs(motions, batch, at);
            SimdFloat speed = normal_speed(&pairs), closing = simd_load(bounces->lean + at) - speed;
            hit &= closing >
                   simd_load(bounces->threshold + at) + simd_load(batch->normal_impulse + at);
            hit &= gap_now(&pairs, batch, at) + speed * (solver->substep * FORESIGHT) < 0;
            if (!simd_bits(hit)) continue;

            any = true;
            if (i >= solver->home_count) stir(solver, batch, at, simd_bits(hit));
            closing = simd_keep(hit, closing);
            simd_store(bounces->speed + at, simd_max(simd_load(bounces->speed + at), closing));
            SimdFloat normal_impulse = closing + closing * restitution;
            SimdFloat most = normal_impulse * simd_load(batch->friction + at);
            SimdFloat tangent_impulse = simd_within(-tangent_speed(&pairs), most);
            apply(motions, batch, at, &pairs, normal_impulse, tangent_impulse);
        }
    }
    return any;
}

static void warm_start_plain(const Solver *restrict solver, uint32_t from, uint32_t to) {
    float *motions = &solver->motions->vx;
    for (uint32_t i = from; i < to; i++) {
        const Batch *batch = next_batch(solver, i);
        for (int at = 0; at < BATCH_WIDTH; at += SIMD_WIDTH) {
            SimdFloat normal_impulse = simd_load(batch->normal_impulse + at);
            if (!simd_bits(normal_impulse > 0)) continue;
            Pairs pairs = load_pairs(motions, batch, at);
            apply(motions, batch, at, &pairs, normal_impulse,
                  simd_load(batch->tangent_impulse + at));
        }
    }
}

/* Makes `normal_impulse` the contacts' normal impulse, with all the friction that it allows. */
SIMD_INLINE void settle(float *motions, Batch *batch, int at, Pairs *pairs,
                        SimdFloat normal_impulse) {
    SimdFloat old_push = simd_load(batch->normal_impulse + at),
              old_grip = simd_load(batch->tangent_impulse + at);
    SimdFloat most = normal_impulse * simd_load(batch->friction + at);
    SimdFloat tangent_impulse = simd_within(old_grip - tangent_speed(pairs), most);
    simd_store(batch->normal_impulse + at, normal_impulse);
    simd_store(batch->tangent_impulse + at, tangent_impulse);
    apply(motions, batch, at, pairs, normal_impulse - old_push, tangent_impulse - old_grip);
}

static void solve_plain(const Solver *restrict solver, uint32_t from, uint32_t to,
                        Softness spring) {
    float *motions = &solver->motions->vx, per_substep = 1 / solver->substep;
    for (uint32_t i = from; i < to; i++) {
        Batch *batch = next_batch(solver, i);
        for (int at = 0; at < BATCH_WIDTH; at += SIMD_WIDTH) {
            Pairs pairs = load_pairs(motions, batch, at);
            SimdFloat gap = gap_now(&pairs, batch, at), speed = normal_speed(&pairs);
            SimdFloat bias = simd_max(gap * spring.rate, simd_all(-PARTING_SPEED));
            SimdFloat old = simd_load(batch->normal_impulse + at);
            SimdFloat normal_impulse =
                old - simd_choose(gap > 0, speed + gap * per_substep,
                                  (speed + bias) * spring.stiff + old * spring.yielding);
            if (!simd_bits((old > 0) | (normal_impulse > 0))) continue;
            normal_impulse = simd_max(normal_impulse, (SimdFloat){0});
            simd_store(batch->peak + at, simd_max(simd_load(batch->peak + at), normal_impulse));
            settle(motions, batch, at, &pairs, normal_impulse);
        }
    }
}

/* Leaves alone the contacts that bear nothing, or it would slow them just before they bounce. */
static void relax_plain(const Solver *restrict solver, uint32_t from, uint32_t to) {
    float *motions = &solver->motions->vx, per_substep = 1 / solver->substep;
    for (uint32_t i = from; i < to; i++) {
        Batch *batch = next_batch(solver, i);
        for (int at = 0; at < BATCH_WIDTH; at += SIMD_WIDTH) {
            SimdFloat normal_impulse = simd_load(batch->normal_impulse + at);
            SimdMask loaded = normal_impulse > 0;
            if (!simd_bits(loaded)) continue;
            Pairs pairs = load_pairs(motions, batch, at);
            SimdFloat room = simd_max(gap_now(&pairs, batch, at), (SimdFloat){0}) * per_substep;
            normal_impulse =
                simd_max(normal_impulse - (normal_speed(&pairs) + room), (SimdFloat){0});
            settle(motions, batch, at, &pairs, simd_keep(loaded, normal_impulse));
        }
    }
}

static void measure_plain(const Solver *restrict solver, uint32_t from, uint32_t to) {
    for (uint32_t i = from; i < to; i++) {
        Batch *batch = next_batch(solver, i);
        for (int at = 0; at < BATCH_WIDTH; at += SIMD_WIDTH) {
            Pairs pairs = load_pairs(&solver->motions->vx, batch, at);
            simd_store(batch->gap + at, gap_now(&pairs, batch, at));
        }
    }
}
