/* Hands contacts to the solver, and takes its results back.
 *
 * Each contact gets the first colour that neither of its dynamic bodies has yet (greedy graph
 * colouring), and goes straight into that colour's open batch. The solver takes the batches colour
 * by colour, so that one seldom waits for the one before. */
#include "physics/events.h"
#include "physics/step.h"

#include <string.h>

/* A bounce that gravity would end within this many seconds is not made. */
#define SHORTEST_RISE (1.0 / 30)
#define SLOWEST_BOUNCE 0.1

bool batches_begin(World *world) {
    Step *step = world->step;
    /* The extra ones are slot 0, and one to make the count even. */
    size_t slots = (size_t)world->awake.count + world->moved.count + 2;
    if (!array_reserve(&world->pool, &step->slots, slots) ||
        !array_reserve(&world->pool, &step->motions, slots) ||
        !array_reserve(&world->pool, &step->kicks, slots)) {
        return false;
    }
    step->slots.count = 1;
    step->slots.items[0] = (Slot){.id = NO_BODY};
    step->motions.items[0] = step->kicks.items[0] = (Motion){0};
    step->batches.count = 0;
    step->least_threshold = INFINITY;
    memset(step->open, 0, sizeof step->open);
    return true;
}

static uint32_t add_slot(World *world, BodyId id) {
    Step *step = world->step;
    Body *body = body_at(world, id);
    Vec2 velocity, kick = {0, 0};
    Slot slot = {.id = id};
    if (body->def.type == BODY_DYNAMIC) {
        Vec2 gravity = body_gravity(world, body);
        kick = vec2_scale(gravity, step->substep);
        /* The solver's velocity is that of half a substep ago, which makes free fall exact. */
        velocity = vec2_sub(body->def.velocity, vec2_scale(kick, body->supported ? 0 : 0.5));
        slot.inverse_mass = 1 / (float)body->def.mass;
        slot.threshold = (float)greater(SLOWEST_BOUNCE, vec2_extent(gravity) * SHORTEST_RISE);
    } else {
        velocity = vec2_within_limit(vec2_scale(body->motion, 1 / step->dt));
    }
    body->slot = step->slots.count++;
    step->slots.items[body->slot] = slot;
    step->motions.items[body->slot] = (Motion){(float)velocity.x, (float)velocity.y, 0, 0};
    step->kicks.items[body->slot] = (Motion){(float)kick.x, (float)kick.y, 0, 0};
    return body->slot;
}

static uint32_t open_batch(World *world, unsigned color) {
    Step *step = world->step;
    uint32_t index = step->batches.count;
    if (!array_reserve(&world->pool, &step->batches, index + 1) ||
        !array_reserve(&world->pool, &step->bounces, index + 1) ||
        !array_reserve(&world->pool, &step->notes, index + 1) ||
        !array_reserve(&world->pool, &step->order, index + 1)) {
        return 0;
    }
    step->notes.items[index].count = 0;
    step->notes.items[index].color = (uint8_t)color;
    return ++step->batches.count;
}

/* The batch for a contact, counting from 1; zero if there is no memory. */
static uint32_t choose_batch(World *world, Slot *a, Slot *b, bool rigid) {
    const uint64_t soft_colors = ((uint64_t)1 << FIRST_RIGID_COLOR) - 1;
    uint64_t spare = ~(a->colors | b->colors) & (rigid ? ~soft_colors : soft_colors);
    if (!spare) return open_batch(world, rigid ? COLOR_COUNT - 1 : FIRST_RIGID_COLOR - 1);
    unsigned color = (unsigned)__builtin_ctzll(spare);
    a->colors |= spare & -spare;
    if (b->inverse_mass > 0) b->colors |= spare & -spare;
    uint32_t *open = &world->step->open[color];
    if (!*open || world->step->notes.items[*open - 1].count == BATCH_WIDTH) {
        *open = open_batch(world, color);
    }
    return *open;
}

void batches_add(World *world, BodyId a, BodyId b, bool moves, const Contact *contact) {
    Step *step = world->step;
    const Body *body_a = body_at(world, a), *body_b = body_at(world, b);
    uint32_t at_a = body_a->slot ? body_a->slot : add_slot(world, a);
    uint32_t at_b = !moves ? 0 : body_b->slot ? body_b->slot : add_slot(world, b);
    Slot *slot_a = &step->slots.items[at_a], *slot_b = &step->slots.items[at_b];
    uint32_t index = choose_batch(world, slot_a, slot_b, body_b->def.type == BODY_STATIC);
    if (index-- == 0) return;

    BatchNotes *notes = &step->notes.items[index];
    unsigned lane = notes->count++;
    uint32_t touch = body_a->first_touch == NO_INDEX ? NO_INDEX : touch_find(&world->touches, a, b);
    notes->other[lane] = b;
    notes->touch[lane] = touch;
    notes->time[lane] = (float)contact->time;

    Batch *batch = &step->batches.items[index];
    float nx = (float)contact->normal.x, ny = (float)contact->normal.y;
    float mass = 1 / (slot_a->inverse_mass + slot_b->inverse_mass);
    batch->a[lane] = at_a * 4;
    batch->b[lane] = at_b * 4;
    batch->nx[lane] = nx;
    batch->ny[lane] = ny;
    batch->share_a[lane] = at_b ? slot_a->inverse_mass * mass : 1;
    batch->share_b[lane] = slot_b->inverse_mass * mass;
    batch->gap[lane] = (float)contact->gap;
    batch->friction[lane] = (float)greater(body_a->def.friction, body_b->def.friction);
    batch->peak[lane] = batch->push[lane] = batch->grip[lane] = 0;
    if (touch != NO_INDEX) {
        batch->push[lane] = world->touches.all.items[touch].push * step->impulse_scale;
        batch->grip[lane] = world->touches.all.items[touch].grip * step->impulse_scale;
    }

    Bounces *bounces = &step->bounces.items[index];
    Motion kick_a = step->kicks.items[at_a], kick_b = step->kicks.items[at_b];
    float restitution = (float)greater(body_a->def.restitution, body_b->def.restitution);
    float threshold = slot_a->threshold > slot_b->threshold ? slot_a->threshold : slot_b->threshold;
    bounces->restitution[lane] = restitution;
    bounces->threshold[lane] = threshold;
    bounces->lean[lane] = ((kick_a.vx - kick_b.vx) * nx + (kick_a.vy - kick_b.vy) * ny) / 2;
    bounces->speed[lane] = 0;
    if (restitution > 0 && threshold < step->least_threshold) step->least_threshold = threshold;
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

/* Sorts the batches by colour. Returns how many come before the rigid ones. */
static uint32_t order_batches(Step *step) {
    uint32_t starts[COLOR_COUNT + 1] = {0};
    for (uint32_t i = 0; i < step->batches.count; i++) {
        starts[step->notes.items[i].color + 1]++;
        if (step->notes.items[i].count < BATCH_WIDTH) clear_unused_lanes(step, i);
    }
    for (int i = 0; i < COLOR_COUNT; i++) starts[i + 1] += starts[i];
    uint32_t first_rigid = starts[FIRST_RIGID_COLOR];
    for (uint32_t i = 0; i < step->batches.count; i++) {
        step->order.items[starts[step->notes.items[i].color]++] = i;
    }
    return first_rigid;
}

void batches_solve(World *world) {
    Step *step = world->step;
    uint32_t slots = step->slots.count;
    if (!step->batches.count) return;
    step->motions.items[slots] = step->kicks.items[slots] = (Motion){0};
    Solver solver = {.motions = step->motions.items,
                     .kicks = vec2_is_zero(world->def.gravity) ? NULL : step->kicks.items,
                     .slot_count = slots + slots % 2,
                     .batches = step->batches.items,
                     .bounces = step->bounces.items,
                     .order = step->order.items,
                     .batch_count = step->batches.count,
                     .first_rigid = order_batches(step),
                     .substeps = step->substeps,
                     .substep = (float)step->substep,
                     .least_threshold = step->least_threshold};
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

/* A body as it began the step, and the path that was planned for it. */
typedef struct Approach {
    Shape shape;
    Vec2 path, velocity;
} Approach;

static Approach approach_of(const World *world, const Body *body, bool moves) {
    Approach approach = {body_shape(body), {0, 0}, {0, 0}};
    if (!moves) return approach;
    approach.path = body->motion;
    approach.velocity = vec2_scale(body->motion, 1 / world->step->dt);
    if (body->def.type == BODY_KINEMATIC) {
        approach.shape = shape_moved(approach.shape, vec2_scale(body->motion, -1));
    }
    return approach;
}

/* Reports a begin, and also the end if the two have `parted` already. */
static void report_begin(World *world, uint32_t index, unsigned lane, bool parted) {
    const Step *step = world->step;
    const Batch *batch = &step->batches.items[index];
    const BatchNotes *notes = &step->notes.items[index];
    BodyId a = step->slots.items[batch->a[lane] / 4].id, b = notes->other[lane];
    Approach from_a = approach_of(world, body_at(world, a), true);
    Approach from_b = approach_of(world, body_at(world, b), batch->b[lane]);
    Shape shape_a = shape_moved(from_a.shape, vec2_scale(from_a.path, notes->time[lane]));
    Shape shape_b = shape_moved(from_b.shape, vec2_scale(from_b.path, notes->time[lane]));
    Vec2 normal = {batch->nx[lane], batch->ny[lane]};
    Vec2 point = shapes_contact_point(shape_a, shape_b, normal);
    double speed = step->bounces.items[index].speed[lane];
    if (speed == 0) speed = vec2_dot(vec2_sub(from_b.velocity, from_a.velocity), normal);
    events_add(world, true, a, b, point, normal, speed);
    if (parted) events_add(world, false, a, b, point, normal, 0);
}

/* Two bodies touch from when one presses on the other until they are this far apart. */
#define PARTED_GAP 0.1F

static void report_lane(World *world, uint32_t index, unsigned lane) {
    Step *step = world->step;
    const Batch *batch = &step->batches.items[index];
    const BatchNotes *notes = &step->notes.items[index];
    bool bounced = step->bounces.items[index].speed[lane] > 0;
    bool pressed = bounced | (batch->peak[lane] > 0), bears = batch->push[lane] > 0;
    uint32_t touch = notes->touch[lane];
    if (!pressed && touch == NO_INDEX) return;

    Slot *a = &step->slots.items[batch->a[lane] / 4], *b = &step->slots.items[batch->b[lane] / 4];
    a->pressed |= pressed;
    b->pressed |= pressed;
    Vec2 gravity = world->def.gravity, normal = {batch->nx[lane], batch->ny[lane]};
    bool holds =
        (vec2_dot(gravity, normal) != 0) | (batch->grip[lane] != 0) | vec2_is_zero(gravity);
    a->supported |= bears & holds;
    b->supported |= bears & holds;
    if (notes->color >= FIRST_RIGID_COLOR && batch->gap[lane] < -PARTED_GAP) a->sunk = true;
    bool parted = !bears && batch->gap[lane] > PARTED_GAP;
    if (touch == NO_INDEX) {
        if (!parted) touch = touch_add(world, a->id, notes->other[lane]);
        if (parted || touch != NO_INDEX) report_begin(world, index, lane, parted);
        if (touch == NO_INDEX) return;
    }
    Touch *kept = &world->touches.all.items[touch];
    if (kept->live_index == NO_INDEX) touch_set_live(&world->touches, touch, true);
    if (parted) return;
    kept->seen = step->serial;
    kept->push = batch->push[lane];
    kept->grip = batch->grip[lane];
    step->confirmed++;
}

void batches_report(World *world) {
    Step *step = world->step;
    step->confirmed = 0;
    for (uint32_t i = 0; i < step->batches.count; i++) {
        unsigned count = step->notes.items[i].count;
        for (unsigned lane = 0; lane < count; lane++) report_lane(world, i, lane);
    }
}

void batches_end_lost_touches(World *world) {
    Touches *touches = &world->touches;
    for (uint32_t i = touches->live.count;
         touches->live.count > world->step->confirmed && i-- > 0;) {
        uint32_t index = touches->live.items[i];
        if (touches->all.items[index].seen != world->step->serial) touch_end(world, index);
    }
}
