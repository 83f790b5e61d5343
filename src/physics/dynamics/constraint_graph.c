/* Hands contacts to the solver.
 *
 * Each contact gets the first colour that neither of its dynamic bodies has yet (greedy graph
 * colouring), and goes straight into that colour's open batch. The solver takes the batches colour
 * by colour, so that one seldom waits for the one before. */
#include "physics/dynamics/pipeline.h"
#include "physics/prefetch.h"
#include "physics/simd.h"

#include <string.h>

/* A bounce that gravity would end within this many seconds is not made. */
#define SHORTEST_RISE (1.0 / 30)
#define SLOWEST_BOUNCE 0.01F
/* How many batches pass between asking the cache for something and reading it. */
#define LAG 3

bool batches_begin(World *world) {
    Step *step = world->step;
    /* A kinematic body may take two. The extra ones are slot 0, and one to make the count even. */
    size_t slots = (size_t)world->awake.count + 2 * (size_t)world->moved.count + 2;
    if (!array_reserve(&world->pool, &step->slots, slots) ||
        !array_reserve(&world->pool, &step->motions, slots) ||
        !array_reserve(&world->pool, &step->kicks, slots) ||
        !array_reserve(&world->pool, &step->homes, slots) ||
        !array_reserve(&world->pool, &step->stirred, slots) ||
        !array_reserve(&world->pool, &step->spins, world->geometry_count ? slots : 0)) {
        return false;
    }
    if (world->geometry_count) memset(step->spins.items, 0, slots * sizeof(Spin));
    step->slots.count = 1;
    step->slots.items[0] = (Slot){.sim = NO_INDEX};
    step->motions.items[0] = step->kicks.items[0] = (Motion){0};
    step->batches.count = 0;
    step->least_threshold = INFINITY;
    memset(step->open, 0, sizeof step->open);
    return true;
}

static uint32_t add_slot(Step *step, uint32_t sim, Vec2 velocity, Vec2 kick) {
    uint32_t slot = step->slots.count++;
    step->slots.items[slot] = (Slot){.sim = sim};
    step->motions.items[slot] = (Motion){(float)velocity.x, (float)velocity.y, 0, 0};
    step->kicks.items[slot] = (Motion){(float)kick.x, (float)kick.y, 0, 0};
    return slot;
}

static void give_slot(World *world, BodySim *sim) {
    Step *step = world->step;
    Vec2 kick = vec2_scale(sim_gravity(world, sim), step->substep);
    /* The solver's velocity is that of half a substep ago, which makes free fall exact. */
    Vec2 velocity = vec2_sub(sim_velocity(world, sim), vec2_scale(kick, sim->supported ? 0 : 0.5));
    sim->slot = add_slot(step, (uint32_t)(sim - step->sims.items), velocity, kick);
    if (!(sim->traits & SIM_ROTATES)) return;
    const Geometry *geometry = body_geometry(body_at(world, sim->id));
    step->spins.items[sim->slot] =
        (Spin){(float)geometry->first_spin, 0, (float)(1 / geometry->mass_data.unit_inertia),
               (float)geometry->mass_data.reach};
}

/* Returns its first lane, counting through all batches; NO_INDEX if there is no memory. */
static uint32_t open_batch(World *world, unsigned color, bool turns) {
    Step *step = world->step;
    uint32_t index = step->batches.count;
    if (!array_reserve(&world->pool, &step->batches, index + 1) ||
        !array_reserve(&world->pool, &step->bounces, index + 1) ||
        !array_reserve(&world->pool, &step->notes, index + 1) ||
        !array_reserve(&world->pool, &step->order, index + 1) ||
        !array_reserve(&world->pool, &step->arms, turns ? index + 1 : 0) ||
        !array_reserve(&world->pool, &step->turn_notes, turns ? index + 1 : 0)) {
        return NO_INDEX;
    }
    step->notes.items[index].count = step->notes.items[index].may_touch = 0;
    step->notes.items[index].color = (uint8_t)color;
    step->notes.items[index].turns = turns;
    if (turns) memset(&step->arms.items[index], 0, sizeof(Anchors));
    return step->batches.count++ * BATCH_WIDTH;
}

/* The lane for a contact, likewise. */
static inline uint32_t choose_lane(World *world, Slot *a, Slot *b, bool rigid, bool turns) {
    const uint64_t soft_colors = ((uint64_t)1 << FIRST_RIGID_COLOR) - 1;
    uint64_t spare = ~(a->colors | b->colors) & (rigid ? ~soft_colors : soft_colors);
    if (!spare) return open_batch(world, rigid ? COLOR_COUNT - 1 : FIRST_RIGID_COLOR - 1, turns);
    unsigned color = (unsigned)__builtin_ctzll(spare);
    a->colors |= spare & -spare;
    if (b->sim != NO_INDEX) b->colors |= spare & -spare;
    uint32_t *open = &world->step->open[turns][color];
    uint32_t lane = *open % BATCH_WIDTH ? *open : open_batch(world, color, turns);
    *open = lane + 1;
    return lane;
}

static inline float larger(float a, float b) {
    return a > b ? a : b;
}

/* Returns the batch, of which it is now the last lane; NO_INDEX if there is no memory. */
__attribute__((always_inline)) static inline uint32_t add(World *world, BodySim *a,
                                                          const BodySim *b, bool rigid, bool turns,
                                                          const ContactPlane *contact) {
    Step *step = world->step;
    if (!a->slot) give_slot(world, a);
    uint32_t place =
        choose_lane(world, &step->slots.items[a->slot], &step->slots.items[b->slot], rigid, turns);
    if (place == NO_INDEX) return NO_INDEX;
    uint32_t index = place / BATCH_WIDTH, lane = place % BATCH_WIDTH;

    BatchNotes *notes = &step->notes.items[index];
    notes->count = (uint8_t)(lane + 1);
    notes->a[lane] = a->id;
    notes->b[lane] = b->id;
    notes->time[lane] = (float)contact->time;
    notes->may_touch |= (a->touching & b->touching) << lane;

    Batch *batch = &step->batches.items[index];
    batch->a[lane] = a->slot * 4;
    batch->b[lane] = b->slot * 4;
    batch->nx[lane] = (float)contact->normal.x;
    batch->ny[lane] = (float)contact->normal.y;
    batch->share_a[lane] = a->inverse_mass;
    batch->share_b[lane] = b->inverse_mass;
    batch->gap[lane] = (float)contact->gap;
    batch->friction[lane] = larger(a->friction, b->friction);

    Bounces *bounces = &step->bounces.items[index];
    bounces->restitution[lane] = larger(a->restitution, b->restitution);
    bounces->threshold[lane] = larger(fabsf(a->gravity_scale), fabsf(b->gravity_scale));
    bounces->lean[lane] = a->gravity_scale - b->gravity_scale;
    return index;
}

static void add_turning(World *world, BodySim *a, const BodySim *b, bool rigid,
                        const ContactConstraint *leverage) {
    Step *step = world->step;
    uint32_t index = add(world, a, b, rigid, true, &leverage->plane);
    if (index == NO_INDEX) return;
    unsigned lane = step->notes.items[index].count - 1U;
    Anchors *arms = &step->arms.items[index];
    for (int i = 0; i < 2; i++) {
        arms->a[i][lane] = (float)leverage->arms_a[i];
        arms->b[i][lane] = (float)leverage->arms_b[i];
        arms->gap[i][lane] = i < leverage->count ? (float)leverage->gaps[i] : NO_POINT;
    }
    arms->lever_a[lane] = (float)leverage->lever_a;
    arms->lever_b[lane] = (float)leverage->lever_b;
    arms->apart[lane] = (float)vec2_dot(leverage->plane.normal, leverage->shift);
    arms->aside[lane] = (float)vec2_cross(leverage->plane.normal, leverage->shift);
    arms->slack[lane] = (float)leverage->slack;
    if (leverage->radius > 0) {
        double friction = greater(def_extras(body_def(world, a->id))->rolling_friction,
                                  def_extras(body_def(world, b->id))->rolling_friction);
        arms->rolling[lane] = (float)(friction * leverage->radius);
    }
    step->turn_notes.items[index].point[lane] = leverage->point;
    step->turn_notes.items[index].speed[lane] = (float)(leverage->closing * step->rate);
}

void batches_add_pair(World *world, BodySim *a, BodySim *b, const ContactPlane *contact) {
    if (!b->slot) give_slot(world, b);
    add(world, a, b, false, false, contact);
}

void batches_add_turning_pair(World *world, BodySim *a, BodySim *b,
                              const ContactConstraint *leverage) {
    if (!b->slot) give_slot(world, b);
    add_turning(world, a, b, false, leverage);
}

/* What stands in for a static or kinematic body. */
static inline BodySim static_sim(World *world, BodyId id, bool moves) {
    Step *step = world->step;
    Body *body = body_at(world, id);
    Geometry *geometry = body_turn(body) != 0 ? body_geometry(body) : NULL;
    uint32_t none = 0, *slot = moves ? &body->slot : geometry ? &geometry->rider_slot : &none;
    if (slot != &none && !*slot) {
        Vec2 velocity = vec2_within_limit(vec2_scale(body->motion, moves ? step->rate : 0));
        *slot = add_slot(step, NO_INDEX, velocity, (Vec2){0, 0});
        if (geometry) {
            double reach = greater(geometry->swing, geometry->mass_data.reach),
                   most = NUMBER_LIMIT / reach;
            step->spins.items[*slot] =
                (Spin){(float)clamp(geometry->turn * step->rate, -most, most), 0, 0, (float)reach};
        }
    }
    return (BodySim){.restitution = (float)body->def.restitution,
                     .friction = (float)body->def.friction,
                     .id = id,
                     .slot = *slot,
                     .touching = true};
}

void batches_add_static(World *world, BodySim *sim, BodyId id, bool moves,
                        const ContactPlane *contact) {
    BodySim fixed = static_sim(world, id, moves);
    add(world, sim, &fixed, body_def(world, id)->type == BODY_STATIC, false, contact);
}

void batches_add_turning_static(World *world, BodySim *sim, BodyId id, bool moves,
                                const ContactConstraint *leverage) {
    BodySim fixed = static_sim(world, id, moves);
    add_turning(world, sim, &fixed, body_def(world, id)->type == BODY_STATIC, leverage);
}

/* Works out, for a whole batch at once, what `add` left raw: it gave inverse masses for the shares,
 * and scales of gravity for the threshold and the lean. */
static void finish_batch(World *world, Batch *restrict batch, Bounces *restrict bounces) {
    Step *step = world->step;
    Vec2 gravity = world->def.gravity;
    float rise = (float)(vec2_extent(gravity) * SHORTEST_RISE), least = step->least_threshold;
    float lean_x = (float)(gravity.x * step->substep / 2),
          lean_y = (float)(gravity.y * step->substep / 2);
    for (int at = 0; at < BATCH_WIDTH; at += SIMD_WIDTH) {
        SimdFloat a = simd_load(batch->share_a + at), b = simd_load(batch->share_b + at);
        SimdFloat sum = simd_choose(a > 0, a + b, simd_all(1));
        simd_store(batch->share_a + at, a / sum);
        simd_store(batch->share_b + at, b / sum);
        SimdFloat threshold =
            simd_max(simd_load(bounces->threshold + at) * rise, simd_all(SLOWEST_BOUNCE));
        simd_store(bounces->threshold + at, threshold);
        SimdFloat along = simd_load(batch->nx + at) * lean_x + simd_load(batch->ny + at) * lean_y;
        simd_store(bounces->lean + at, simd_load(bounces->lean + at) * along);
        threshold =
            simd_choose(simd_load(bounces->restitution + at) > 0, threshold, simd_all(INFINITY));
        for (int i = 0; i < SIMD_WIDTH; i++) least = threshold[i] < least ? threshold[i] : least;
    }
    step->least_threshold = least;
    memset(batch->normal_impulse, 0, sizeof batch->normal_impulse);
    memset(batch->tangent_impulse, 0, sizeof batch->tangent_impulse);
    memset(batch->peak, 0, sizeof batch->peak);
    memset(bounces->speed, 0, sizeof bounces->speed);
}

/* Finding a touch takes two or three reads from anywhere in memory. So each is done for a whole
 * batch, some batches before the next needs it, and `touch` holds how far the search has come. */
static inline void find_buckets(const Contacts *touches, BatchNotes *notes) {
    memset(notes->touch, 0xff, sizeof notes->touch);
    for (unsigned lanes = notes->may_touch; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        notes->touch[lane] = contact_bucket(touches, notes->a[lane], notes->b[lane]);
        prefetch(&touches->buckets.items[notes->touch[lane]]);
    }
}

static inline void open_buckets(const Contacts *touches, BatchNotes *notes) {
    for (unsigned lanes = notes->may_touch; lanes; lanes &= lanes - 1) {
        uint32_t *touch = &notes->touch[__builtin_ctz(lanes)];
        *touch = touches->buckets.items[*touch];
        prefetch(&touches->all.items[*touch == NO_INDEX ? 0 : *touch]);
    }
}

/* Follows each chain by one link. A lane that has found its touch starts from the impulses that it
 * ended the last step with, and leaves `may_touch`, as does one that has run out. */
static inline void follow_chains(const World *world, uint32_t index) {
    const Contact *all = world->touches.all.items;
    BatchNotes *notes = &world->step->notes.items[index];
    Batch *batch = &world->step->batches.items[index];
    float scale = world->step->impulse_scale;
    unsigned left = 0;
    for (unsigned lanes = notes->may_touch; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        uint32_t at = notes->touch[lane], exists = -(uint32_t)(at != NO_INDEX);
        const Contact *touch = &all[at & exists];
        uint32_t found = -(uint32_t)contact_joins(touch, notes->a[lane], notes->b[lane]) & exists;
        uint32_t next = touch->chain | ~exists;
        batch->normal_impulse[lane] = touch->normal_impulse * (scale * (float)(found & 1));
        batch->tangent_impulse[lane] = touch->tangent_impulse * (scale * (float)(found & 1));
        notes->touch[lane] = (at & found) | (next & ~found);
        uint32_t goes_on = ~found & -(uint32_t)(next != NO_INDEX);
        prefetch(&all[next & goes_on]);
        left |= (goes_on & 1) << lane;
    }
    notes->may_touch = (uint8_t)left;
}

/* One number serves for both kinds of torque, for only a circle rolls and it has one point. It is
 * the share of the push by which the first point outdoes the second, or of the most that rolling
 * could resist. */
float batch_twist(const Step *step, uint32_t index, unsigned lane) {
    const Anchors *arms = &step->arms.items[index];
    float normal_impulse = step->batches.items[index].normal_impulse[lane],
          most = normal_impulse * arms->rolling[lane];
    if (most > 0) return arms->roll[lane] / most;
    return normal_impulse > 0 && arms->gap[1][lane] < NO_POINT
               ? 1 - 2 * arms->second[lane] / normal_impulse
               : 0;
}

static void resume_twists(const World *world, uint32_t index) {
    const BatchNotes *notes = &world->step->notes.items[index];
    Anchors *arms = &world->step->arms.items[index];
    for (unsigned lane = 0; lane < notes->count; lane++) {
        if (notes->touch[lane] == NO_INDEX) continue;
        const Contact *touch = &world->touches.all.items[notes->touch[lane]];
        float rolling_impulse =
            touch->bodies[0] == notes->a[lane] ? touch->rolling_impulse : -touch->rolling_impulse;
        float normal_impulse = world->step->batches.items[index].normal_impulse[lane];
        arms->roll[lane] = rolling_impulse * (normal_impulse * arms->rolling[lane]);
        arms->second[lane] =
            arms->gap[1][lane] < NO_POINT ? normal_impulse * ((1 - rolling_impulse) / 2) : 0;
    }
}

static void clear_unused_lanes(Step *step, uint32_t index) {
    unsigned used = step->notes.items[index].count;
    size_t row = BATCH_WIDTH * sizeof(float), unused = row - used * sizeof(float);
    char *batch = (char *)&step->batches.items[index],
         *bounces = (char *)&step->bounces.items[index];
    for (size_t end = row; end <= sizeof(Batch); end += row)
        memset(batch + end - unused, 0, unused);
    for (size_t end = row; end <= sizeof(Bounces); end += row)
        memset(bounces + end - unused, 0, unused);
}

static void finish_batches(World *world) {
    Step *step = world->step;
    BatchNotes *notes = step->notes.items;
    uint32_t count = step->batches.count;
    /* Each stage trails the one before. An index that would be negative wraps past the count. */
    for (uint32_t i = 0; i < count + 3 * LAG; i++) {
        if (i < count) {
            if (notes[i].count < BATCH_WIDTH) clear_unused_lanes(step, i);
            if (!world->touches.all.count) notes[i].may_touch = 0;
            find_buckets(&world->touches, &notes[i]);
            finish_batch(world, &step->batches.items[i], &step->bounces.items[i]);
        }
        if (i - LAG < count) open_buckets(&world->touches, &notes[i - LAG]);
        if (i - 2 * LAG < count) follow_chains(world, i - 2 * LAG);
        while (i - 3 * LAG < count && notes[i - 3 * LAG].may_touch)
            follow_chains(world, i - 3 * LAG);
        if (i - 3 * LAG < count && notes[i - 3 * LAG].turns) resume_twists(world, i - 3 * LAG);
    }
}

static unsigned rank_of(const BatchNotes *notes) {
    return (2U * (notes->color >= FIRST_RIGID_COLOR) + notes->turns) * COLOR_COUNT + notes->color;
}

/* Sorts the batches by group and colour, and says where each group begins. */
static void order_batches(Step *step, Solver *solver) {
    uint32_t starts[GROUP_COUNT * COLOR_COUNT + 1] = {0};
    const BatchNotes *notes = step->notes.items;
    for (uint32_t i = 0; i < step->batches.count; i++) starts[rank_of(&notes[i]) + 1]++;
    for (int i = 0; i < GROUP_COUNT * COLOR_COUNT; i++) starts[i + 1] += starts[i];
    for (size_t i = 0; i <= GROUP_COUNT; i++) solver->firsts[i] = starts[i * COLOR_COUNT];
    solver->home_count = starts[1];
    for (uint32_t i = 0; i < step->batches.count; i++)
        step->order.items[starts[rank_of(&notes[i])]++] = i;
}

void batches_solve(World *world) {
    Step *step = world->step;
    uint32_t slots = step->slots.count;
    if (!step->batches.count) return;
    finish_batches(world);
    step->motions.items[slots] = step->kicks.items[slots] = (Motion){0};
    Solver solver = {.motions = step->motions.items,
                     .kicks = vec2_is_zero(world->def.gravity) ? NULL : step->kicks.items,
                     .slot_count = slots + slots % 2,
                     .batches = step->batches.items,
                     .bounces = step->bounces.items,
                     .arms = step->arms.items,
                     .homes = step->homes.items,
                     .stirred = step->stirred.items,
                     .order = step->order.items,
                     .batch_count = step->batches.count,
                     .substeps = step->substeps,
                     .substep = (float)step->substep,
                     .least_threshold = step->least_threshold};
    order_batches(step, &solver);
    const uint32_t *first = solver.firsts;
    if (first[SOFT_TURNING] < first[RIGID_PLAIN] || first[RIGID_TURNING] < first[GROUP_COUNT])
        solver.spins = step->spins.items;
    switch (step->path) {
#ifdef __x86_64__
    case PATH_AVX2:
        solver_run_avx2(&solver);
        break;
    case PATH_SSE2:
        solver_run_sse2(&solver);
        break;
#endif
    default:
        solver_run_portable(&solver);
    }
}

void batches_join_groups(const Step *step, uint32_t *groups, bool pressed_only) {
    for (uint32_t i = 0; i < step->batches.count; i++) {
        const Batch *batch = &step->batches.items[i];
        unsigned lanes =
            pressed_only ? batch_pressed_lanes(step, i) : (1U << step->notes.items[i].count) - 1;
        for (; lanes; lanes &= lanes - 1) {
            int lane = __builtin_ctz(lanes);
            if (batch->share_b[lane] == 0) continue;
            uint32_t a = find_group(groups, batch->a[lane] / 4);
            uint32_t b = find_group(groups, batch->b[lane] / 4);
            groups[a > b ? a : b] = a > b ? b : a;
        }
    }
}
