#include "physics/dynamics/sleep.h"

#include "physics/character/mover.h"
#include "physics/dynamics/pipeline.h"

/* Makes a body's solid touches the business of steps, or not. */
static void set_touches_live(World *world, BodyId id, bool live) {
    Contacts *touches = &world->touches;
    if (body_def(world, id)->sensor) return;
    for (uint32_t index = body_at(world, id)->first_touch; index != NO_INDEX;) {
        const Contact *touch = &touches->all.items[index];
        if (!body_def(world, contact_other(touch, id))->sensor)
            contact_set_live(touches, index, live);
        index = contact_next(&world->touches, index, id);
    }
}

/* Calls `act` on each solid body that presses on this one. */
static void each_touching(World *world, BodyId id, void (*act)(World *world, BodyId id)) {
    if (body_def(world, id)->sensor) return;
    for (uint32_t index = body_at(world, id)->first_touch; index != NO_INDEX;) {
        const Contact *touch = &world->touches.all.items[index];
        if (!body_def(world, contact_other(touch, id))->sensor)
            act(world, contact_other(touch, id));
        index = contact_next(&world->touches, index, id);
    }
}

static void rouse(World *world, BodyId id) {
    if (!body_is_asleep(world, id)) return;
    body_enlist(world, &world->awake, id);
    body_rehash(world, id);
    set_touches_live(world, id, true);
}

/* Wakes a group. Unless it is `disturbed`, it may sleep again as soon as it is seen to be still. */
static void wake_group(World *world, BodyId id, bool disturbed) {
    uint32_t next = world->awake.count;
    rouse(world, id);
    for (; next < world->awake.count; next++) {
        BodyId member = world->awake.items[next];
        if (disturbed) body_at(world, member)->rest = 0;
        each_touching(world, member, rouse);
    }
}

void body_wake(World *world, BodyId id) {
    body_at(world, id)->rest = 0;
    wake_group(world, id, true);
}

void wake_touching(World *world, BodyId id) {
    body_wake(world, id);
    each_touching(world, id, body_wake);
}

void wake_near(World *world, BodyId id, Vec2 delta, double margin) {
    const Body *body = body_at(world, id);
    if (world->awake.count == world->dynamic_count || body->def.sensor) return;
    uint32_t first = world->found.count;
    world_gather(world, KIND_ASLEEP, aabb_grown(body_bounds(body), margin), delta);
    for (uint32_t i = first; i < world->found.count; i++) {
        BodyId other = world->found.items[i];
        if (!bodies_interact(body, body_at(world, other))) continue;
        wake_group(world, other, body->def.type != BODY_DYNAMIC);
    }
    world->found.count = first;
}

/* Slot 0 heads the group of all that must stay awake. */
static void join_groups(const World *world, uint32_t *groups) {
    const Step *step = world->step;
    for (uint32_t i = 0; i < step->slots.count; i++) {
        uint32_t sim = step->slots.items[i].sim;
        bool still =
            sim != NO_INDEX && body_at(world, world->awake.items[sim])->rest >= SLEEP_DELAY;
        groups[i] = still ? i : 0;
    }
    batches_join_groups(step, groups, false);
}

/* Takes out the hair's breadth that the solver leaves between a body and the walls that it lies on.
 */
static void lay_flush(World *world, BodyId id) {
    Body *body = body_at(world, id);
    for (uint32_t index = body->first_touch; index != NO_INDEX && !body->def.sensor;) {
        const Contact *touch = &world->touches.all.items[index];
        const Body *other = body_at(world, contact_other(touch, id));
        index = contact_next(&world->touches, index, id);
        if (other->def.type == BODY_DYNAMIC || other->def.sensor || touch->normal_impulse == 0)
            continue;
        Separation gap = convex_separation(body_convex(body), body_convex(other));
        if (fabs(gap.distance) > body_slop(body) / 8) continue;
        Mover mover = mover_of(world, id);
        mover.shape = convex_moved(mover.shape, vec2_scale(gap.normal, -gap.distance));
        mover_snap(&mover, other, gap.normal);
        body->def.position = mover_position(&mover);
    }
}

void sleep_still_groups(World *world) {
    Step *step = world->step;
    if (!array_reserve(&world->pool, &step->groups, step->slots.count)) return;
    join_groups(world, step->groups.items);
    /* Backwards, so that taking one out leaves the rest at their fliers' indices. */
    for (uint32_t i = world->awake.count; i-- > 0;) {
        BodyId id = world->awake.items[i];
        Body *body = body_at(world, id);
        uint32_t slot = step->sims.items[i].slot;
        if (body->rest < SLEEP_DELAY || (slot && find_group(step->groups.items, slot) == 0))
            continue;
        body->def.velocity = (Vec2){0, 0};
        if (body_rotates(body)) body_geometry(body)->extras.spin = 0;
        lay_flush(world, id);
        body_delist(world, &world->awake, id);
        body_rehash(world, id);
        set_touches_live(world, id, false);
    }
}
