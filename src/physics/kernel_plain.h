/* The solver's passes over contacts of which neither body turns. Each takes a range of batches. */
#pragma once

#include "core/vec2.h"
#include "physics/lanes.h"
#include "physics/prefetch.h"
#include "physics/solver.h"

/* How fast overlapping bodies are eased apart, in pixels a second. */
#define PARTING_SPEED 240.0F
/* A bounce looks this many substeps ahead. With just one, rounding could leave a contact that
 * closes at the very end of a substep to the springs, which would not bounce it. */
#define FORESIGHT 1.01F
/* How many batches ahead to ask the cache for. */
#define LOOKAHEAD 3

typedef struct Spring {
    float rate;     /* The parting speed for each pixel of overlap. */
    float stiff;    /* The share of the impulse that a rigid contact would give. */
    float yielding; /* The share of the impulse so far that it takes back. */
} Spring;

/* LANE_COUNT contacts, with their bodies. x and y are velocity, z and w displacement. */
typedef struct Pairs {
    LaneRecords a, b;
    Lanes nx, ny, share_a, share_b;
} Pairs;

LANES_INLINE Pairs load_pairs(const float *motions, const Batch *batch, int at) {
    return (Pairs){lanes_gather(motions, batch->a + at), lanes_gather(motions, batch->b + at),
                   lanes_load(batch->nx + at),           lanes_load(batch->ny + at),
                   lanes_load(batch->share_a + at),      lanes_load(batch->share_b + at)};
}

LANES_INLINE Lanes gap_now(const Pairs *pairs, const Batch *batch, int at) {
    return lanes_load(batch->gap + at) +
           ((pairs->a.z - pairs->b.z) * pairs->nx + (pairs->a.w - pairs->b.w) * pairs->ny);
}

LANES_INLINE Lanes normal_speed(const Pairs *pairs) {
    return (pairs->a.x - pairs->b.x) * pairs->nx + (pairs->a.y - pairs->b.y) * pairs->ny;
}

LANES_INLINE Lanes tangent_speed(const Pairs *pairs) {
    return (pairs->a.y - pairs->b.y) * pairs->nx - (pairs->a.x - pairs->b.x) * pairs->ny;
}

LANES_INLINE Lanes lanes_within(Lanes value, Lanes most) {
    return lanes_max(-most, lanes_min(value, most));
}

LANES_INLINE void shove_by(Pairs *pairs, Lanes x, Lanes y) {
    pairs->a.x += pairs->share_a * x;
    pairs->a.y += pairs->share_a * y;
    pairs->b.x -= pairs->share_b * x;
    pairs->b.y -= pairs->share_b * y;
}

LANES_INLINE void apply(float *motions, const Batch *batch, int at, Pairs *pairs, Lanes push,
                        Lanes grip) {
    shove_by(pairs, push * pairs->nx - grip * pairs->ny, push * pairs->ny + grip * pairs->nx);
    lanes_scatter(motions, batch->a + at, pairs->a);
    lanes_scatter(motions, batch->b + at, pairs->b);
}

LANES_INLINE Batch *next_batch(const Solver *solver, uint32_t index) {
    if (index + LOOKAHEAD < solver->batch_count)
        prefetch_bytes(&solver->batches[solver->order[index + LOOKAHEAD]], sizeof(Batch));
    return &solver->batches[solver->order[index]];
}

/* Notes that some lanes of a batch have bounced. */
LANES_INLINE void stir(const Solver *solver, const Batch *batch, int at, unsigned lanes) {
    for (; lanes; lanes &= lanes - 1) {
        int lane = at + __builtin_ctz(lanes);
        solver->stirred[solver->homes[batch->a[lane] / 4]] = true;
        solver->stirred[solver->homes[batch->b[lane] / 4]] = true;
    }
}

/* The first batch from `index` on that needs a look, which it is about to have. */
LANES_INLINE uint32_t skip_calm(const Solver *solver, uint32_t index) {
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
        for (int at = 0; at < BATCH_WIDTH; at += LANE_COUNT) {
            Lanes restitution = lanes_load(bounces->restitution + at);
            LaneMask hit = restitution > 0;
            if (!lanes_bits(hit)) continue;
            Pairs pairs = load_pairs(motions, batch, at);
            Lanes speed = normal_speed(&pairs), closing = lanes_load(bounces->lean + at) - speed;
            hit &= closing > lanes_load(bounces->threshold + at) + lanes_load(batch->push + at);
            hit &= gap_now(&pairs, batch, at) + speed * (solver->substep * FORESIGHT) < 0;
            if (!lanes_bits(hit)) continue;

            any = true;
            if (i >= solver->home_count) stir(solver, batch, at, lanes_bits(hit));
            closing = lanes_keep(hit, closing);
            lanes_store(bounces->speed + at, lanes_max(lanes_load(bounces->speed + at), closing));
            Lanes push = closing + closing * restitution;
            Lanes most = push * lanes_load(batch->friction + at);
            Lanes grip = lanes_within(-tangent_speed(&pairs), most);
            apply(motions, batch, at, &pairs, push, grip);
        }
    }
    return any;
}

static void warm_start_plain(const Solver *restrict solver, uint32_t from, uint32_t to) {
    float *motions = &solver->motions->vx;
    for (uint32_t i = from; i < to; i++) {
        const Batch *batch = next_batch(solver, i);
        for (int at = 0; at < BATCH_WIDTH; at += LANE_COUNT) {
            Lanes push = lanes_load(batch->push + at);
            if (!lanes_bits(push > 0)) continue;
            Pairs pairs = load_pairs(motions, batch, at);
            apply(motions, batch, at, &pairs, push, lanes_load(batch->grip + at));
        }
    }
}

/* Makes `push` the contacts' normal impulse, with all the friction that it allows. */
LANES_INLINE void settle(float *motions, Batch *batch, int at, Pairs *pairs, Lanes push) {
    Lanes old_push = lanes_load(batch->push + at), old_grip = lanes_load(batch->grip + at);
    Lanes most = push * lanes_load(batch->friction + at);
    Lanes grip = lanes_within(old_grip - tangent_speed(pairs), most);
    lanes_store(batch->push + at, push);
    lanes_store(batch->grip + at, grip);
    apply(motions, batch, at, pairs, push - old_push, grip - old_grip);
}

static void solve_plain(const Solver *restrict solver, uint32_t from, uint32_t to, Spring spring) {
    float *motions = &solver->motions->vx, per_substep = 1 / solver->substep;
    for (uint32_t i = from; i < to; i++) {
        Batch *batch = next_batch(solver, i);
        for (int at = 0; at < BATCH_WIDTH; at += LANE_COUNT) {
            Pairs pairs = load_pairs(motions, batch, at);
            Lanes gap = gap_now(&pairs, batch, at), speed = normal_speed(&pairs);
            Lanes bias = lanes_max(gap * spring.rate, lanes_all(-PARTING_SPEED));
            Lanes old = lanes_load(batch->push + at);
            Lanes push = old - lanes_choose(gap > 0, speed + gap * per_substep,
                                            (speed + bias) * spring.stiff + old * spring.yielding);
            if (!lanes_bits((old > 0) | (push > 0))) continue;
            push = lanes_max(push, (Lanes){0});
            lanes_store(batch->peak + at, lanes_max(lanes_load(batch->peak + at), push));
            settle(motions, batch, at, &pairs, push);
        }
    }
}

/* Leaves alone the contacts that bear nothing, or it would slow them just before they bounce. */
static void relax_plain(const Solver *restrict solver, uint32_t from, uint32_t to) {
    float *motions = &solver->motions->vx, per_substep = 1 / solver->substep;
    for (uint32_t i = from; i < to; i++) {
        Batch *batch = next_batch(solver, i);
        for (int at = 0; at < BATCH_WIDTH; at += LANE_COUNT) {
            Lanes push = lanes_load(batch->push + at);
            LaneMask loaded = push > 0;
            if (!lanes_bits(loaded)) continue;
            Pairs pairs = load_pairs(motions, batch, at);
            Lanes room = lanes_max(gap_now(&pairs, batch, at), (Lanes){0}) * per_substep;
            push = lanes_max(push - (normal_speed(&pairs) + room), (Lanes){0});
            settle(motions, batch, at, &pairs, lanes_keep(loaded, push));
        }
    }
}

static void measure_plain(const Solver *restrict solver, uint32_t from, uint32_t to) {
    for (uint32_t i = from; i < to; i++) {
        Batch *batch = next_batch(solver, i);
        for (int at = 0; at < BATCH_WIDTH; at += LANE_COUNT) {
            Pairs pairs = load_pairs(&solver->motions->vx, batch, at);
            lanes_store(batch->gap + at, gap_now(&pairs, batch, at));
        }
    }
}
