/* Takes the solver's results back: which pairs began and ceased to touch, and with what impulses.
 */
#include "physics/dynamics/contact.h"
#include "physics/dynamics/pipeline.h"
#include "physics/events.h"
#include "physics/prefetch.h"

/* Two bodies touch from when one presses on the other until they are this far apart. */
#define PARTED_GAP 0.1F
/* How many batches ahead to ask the cache for. */
#define LOOKAHEAD 6

/* A body as it began the step, and the path that was planned for it. */
typedef struct Approach {
    Convex shape;
    Vec2 path;
} Approach;

static inline Approach approach_of(const World *world, uint32_t slot, BodyId id) {
    const Step *step = world->step;
    uint32_t index = step->slots.items[slot].sim;
    if (index != NO_INDEX) {
        const BodySim *sim = &step->sims.items[index];
        return (Approach){sim_shape(world, sim), sim_path(sim)};
    }
    const Body *body = body_at(world, id);
    Vec2 path = slot ? body->motion : (Vec2){0, 0};
    return (Approach){convex_moved(body_convex(body), vec2_scale(path, -1)), path};
}

/* Reports a begin, and also the end if the two have `parted` already. */
static void report_begin(World *world, uint32_t index, unsigned lane, bool parted) {
    const Step *step = world->step;
    const Batch *batch = &step->batches.items[index];
    const BatchNotes *notes = &step->notes.items[index];
    Vec2 normal = {batch->nx[lane], batch->ny[lane]}, point;
    Approach a = approach_of(world, batch->a[lane] / 4, notes->a[lane]);
    double speed = step->bounces.items[index].speed[lane], time = notes->time[lane];
    a.shape = convex_moved(a.shape, vec2_scale(a.path, time));
    if (batch->share_b[lane] == 0) body_at(world, notes->b[lane])->reported = true;
    if (notes->turns) {
        point = step->turn_notes.items[index].point[lane];
        if (speed == 0) speed = step->turn_notes.items[index].speed[lane];
    } else if (speed > 0 && a.shape.radius > 0) {
        /* A circle that has bounced tells all, which spares a look at the other body. */
        point = vec2_sub(a.shape.core.min, vec2_scale(normal, a.shape.radius));
    } else {
        Approach b = approach_of(world, batch->b[lane] / 4, notes->b[lane]);
        point =
            convex_contact_point(a.shape, convex_moved(b.shape, vec2_scale(b.path, time)), normal);
        if (speed == 0) speed = vec2_dot(vec2_sub(b.path, a.path), normal) * step->rate;
    }
    events_push(world, true, notes->a[lane], notes->b[lane], point, normal, speed);
    if (parted) events_push(world, false, notes->a[lane], notes->b[lane], point, normal, 0);
}

static inline void report_lane(World *world, uint32_t index, unsigned lane, bool pressed) {
    Step *step = world->step;
    const Batch *batch = &step->batches.items[index];
    const BatchNotes *notes = &step->notes.items[index];
    Slot *a = &step->slots.items[batch->a[lane] / 4], *b = &step->slots.items[batch->b[lane] / 4];
    Vec2 gravity = world->def.gravity, normal = {batch->nx[lane], batch->ny[lane]};
    bool bears = batch->normal_impulse[lane] > 0, parted = !bears & (batch->gap[lane] > PARTED_GAP);
    bool weightless = vec2_is_zero(gravity);
    bool holds =
        (vec2_dot(gravity, normal) != 0) | (batch->tangent_impulse[lane] != 0) | weightless;
    a->pressed |= pressed;
    b->pressed |= pressed;
    a->sprung |= batch->peak[lane] > 0;
    a->supported |= bears & holds;
    b->supported |= bears & holds;
    if (b->sim == NO_INDEX && batch->gap[lane] < -PARTED_GAP) {
        a->sunk = true;
        step->any_deep |=
            batch->gap[lane] < -sim_min_extent(world, &step->sims.items[a->sim]) * CRUSHED;
    }

    uint32_t touch = notes->touch[lane];
    if (touch == NO_INDEX) {
        if (!parted) touch = contact_add(world, notes->a[lane], notes->b[lane]);
        if (parted || touch != NO_INDEX) report_begin(world, index, lane, parted);
        if (touch == NO_INDEX) return;
        contact_set_live(&world->touches, touch, true);
    }
    if (parted) return;
    Contact *kept = &world->touches.all.items[touch];
    kept->seen = step->serial;
    kept->normal_impulse = batch->normal_impulse[lane];
    kept->tangent_impulse = batch->tangent_impulse[lane];
    if (notes->turns)
        kept->rolling_impulse =
            batch_twist(step, index, lane) * (kept->bodies[0] == notes->a[lane] ? 1.0F : -1.0F);
    step->confirmed++;
}

/* A bit for each lane that pressed in this step or the last. */
static inline unsigned lanes_to_report(const Step *step, uint32_t index) {
    unsigned lanes = batch_pressed_lanes(step, index);
    for (int at = 0; at < BATCH_WIDTH; at += SIMD_WIDTH) {
        SimdMask touches;
        memcpy(&touches, step->notes.items[index].touch + at, sizeof touches);
        lanes |= simd_bits(touches >= 0) << at;
    }
    return lanes;
}

static void foresee(const World *world, uint32_t index) {
    const Step *step = world->step;
    const Batch *batch = &step->batches.items[index];
    const BatchNotes *notes = &step->notes.items[index];
    for (unsigned lanes = lanes_to_report(step, index); lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        if (notes->touch[lane] != NO_INDEX) {
            prefetch(&world->touches.all.items[notes->touch[lane]].seen);
            continue;
        }
        prefetch(&step->sims.items[step->slots.items[batch->a[lane] / 4].sim]);
    }
}

void report_contacts(World *world) {
    Step *step = world->step;
    step->confirmed = 0;
    for (uint32_t i = 0; i < step->batches.count; i++) {
        if (i + LOOKAHEAD < step->batches.count) foresee(world, i + LOOKAHEAD);
        unsigned pressed = batch_pressed_lanes(step, i);
        for (unsigned lanes = lanes_to_report(step, i); lanes; lanes &= lanes - 1) {
            unsigned lane = (unsigned)__builtin_ctz(lanes);
            report_lane(world, i, lane, pressed >> lane & 1);
        }
    }
}

void report_lost_touches(World *world) {
    Contacts *touches = &world->touches;
    for (uint32_t i = touches->live.count;
         touches->live.count > world->step->confirmed && i-- > 0;) {
        uint32_t index = touches->live.items[i];
        if (touches->all.items[index].seen != world->step->serial) contact_end(world, index);
    }
}
