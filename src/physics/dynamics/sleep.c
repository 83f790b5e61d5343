#include "physics/dynamics/sleep.h"

#include "core/assert.h"
#include "physics/collision/distance.h"
#include "physics/search.h"
#include "physics/shape.h"
#include "physics/state.h"

/* More than the widest gap between shapes that touch, in pixels. */
#define TOUCHING_MARGIN 0.25

static void note_lists_changed(Dynamics *dynamics) {
    dynamics->indexes[0].is_current = dynamics->indexes[1].is_current = false;
    dynamics->awake_joints_are_listed = false;
}

static void wake_member(World *world, BodyId id) {
    Dynamics *dynamics = &world->dynamics;
    Body *body = body_at(world, id);
    body_enlist(world, &world->awake, id);
    for (uint32_t index = body->first_contact; index != NO_INDEX;) {
        Contact *contact = &dynamics->sleeping.items[index];
        uint32_t next = contact->next;
        ASSERT(dynamics->contacts.count < dynamics->contacts.capacity);
        contact->steady_depth = 0;
        dynamics->contacts.items[dynamics->contacts.count++] = *contact;
        dynamics->sleeping_count--;
        *contact = (Contact){.next = dynamics->first_free};
        dynamics->first_free = index + 1;
        index = next;
    }
    /* Only the contacts that touch were kept, so the rest are to be found again. */
    for (ShapeId shape = body->first_shape; shape != NO_SHAPE; shape = shape_at(world, shape)->next)
        shape_at(world, shape)->fat = NO_FAT_BOX;
    body_rehash(world, id);
}

static void wake_island(World *world, BodyId first, bool is_disturbed) {
    if (!body_sleeps(body_at(world, first))) return;
    BodyId id = first;
    do {
        wake_member(world, id);
        if (is_disturbed) body_at(world, id)->rest = 0;
        id = body_at(world, id)->next_in_island;
    } while (id != first);
    note_lists_changed(&world->dynamics);
}

void body_wake(World *world, BodyId id) {
    body_at(world, id)->rest = 0;
    wake_island(world, id, true);
}

typedef struct Waking {
    Probe probe;
    World *world;
    const Shape *shape;
    BodyId found[32]; /* A search must not change the hash, so they are woken after it. */
    uint32_t count;
} Waking;

static void note_sleeper(Probe *probe, ShapeId id) {
    Waking *waking = (Waking *)probe;
    const Shape *other = shape_at(waking->world, id);
    if (waking->count < sizeof waking->found / sizeof(BodyId) &&
        shapes_interact(waking->shape, other))
        waking->found[waking->count++] = other->body;
}

void wake_in_box(World *world, const Shape *shape, Aabb box, Vec2 delta, bool is_disturbed) {
    Waking waking;
    waking.probe = (Probe){box, delta, 1, KIND_ASLEEP, note_sleeper, 0};
    waking.world = world;
    waking.shape = shape;
    do {
        waking.count = 0;
        hash_search(&world->hash, &waking.probe);
        for (uint32_t i = 0; i < waking.count; i++)
            wake_island(world, waking.found[i], is_disturbed);
    } while (waking.count == sizeof waking.found / sizeof(BodyId));
}

void wake_near(World *world, BodyId id, Vec2 delta, double margin) {
    const Body *body = body_at(world, id);
    if (world->awake.count == world->dynamic_count) return;
    for (JointId next = body->first_joint; next != NO_JOINT;) {
        const Joint *joint = joint_at(world, next);
        BodyId other = joint->bodies[joint->bodies[0] == id];
        if (other != NO_BODY) body_wake(world, other);
        next = joint_next_of(joint, id);
    }
    for (ShapeId next = body->first_shape; next != NO_SHAPE; next = shape_at(world, next)->next) {
        const Shape *shape = shape_at(world, next);
        if (!shape->sensor)
            wake_in_box(world, shape, aabb_grown(convex_bounds(shape->convex), margin), delta,
                        true);
    }
}

void wake_touching(World *world, BodyId id) {
    if (body_at(world, id)->def.type == BODY_DYNAMIC) {
        body_wake(world, id);
    } else {
        wake_near(world, id, (Vec2){0, 0}, TOUCHING_MARGIN);
    }
}

/* Takes out the hair's breadth that the solver leaves between a body and a wall that it lies on. */
static void lay_flush(World *world, const Contact *contact) {
    const Shape *shape = shape_at(world, contact->a);
    Body *body = body_at(world, shape->body);
    if (!contact->with_wall || contact->normal_force[0] + contact->normal_force[1] == 0) return;
    body_place(world, shape->body);
    Separation gap = convex_separation(shape->convex, shape_at(world, contact->b)->convex);
    if (fabs(gap.distance) > slop_for(shape->min_extent) / 8) return;
    body->def.position = vec2_sub(body->def.position, vec2_scale(gap.normal, gap.distance));
    body->is_placed = false;
}

static void store_contact(World *world, const Contact *contact) {
    Dynamics *dynamics = &world->dynamics;
    Body *body = body_at(world, shape_at(world, contact->a)->body);
    uint32_t index = dynamics->first_free ? dynamics->first_free - 1 : dynamics->sleeping.count++;
    if (dynamics->first_free) dynamics->first_free = dynamics->sleeping.items[index].next;
    dynamics->sleeping.items[index] = *contact;
    dynamics->sleeping.items[index].next = body->first_contact;
    body->first_contact = index;
    dynamics->sleeping_count++;
}

static bool is_marked(const World *world, const Contact *contact) {
    return body_at(world, shape_at(world, contact->a)->body)->marked;
}

void sleep_marked_bodies(World *world) {
    Dynamics *dynamics = &world->dynamics;
    ContactList *contacts = &dynamics->contacts;
    uint32_t wanted = dynamics->sleeping_count, kept = 0;
    for (uint32_t i = 0; i < contacts->count; i++)
        wanted += contacts->items[i].touching && is_marked(world, &contacts->items[i]);
    bool has_room = array_reserve(&world->pool, &dynamics->sleeping, wanted);
    for (uint32_t i = 0; i < world->awake.count; i++) {
        Body *body = body_at(world, world->awake.items[i]);
        body->marked &= has_room;
        body->first_contact = NO_INDEX;
    }
    for (uint32_t i = 0; i < contacts->count; i++) {
        const Contact *contact = &contacts->items[i];
        if (!is_marked(world, contact)) {
            contacts->items[kept++] = *contact;
        } else if (contact->touching) {
            lay_flush(world, contact);
            store_contact(world, contact);
        }
    }
    contacts->count = kept;
    /* Backwards, so that taking one out moves only a body that has had its turn. */
    for (uint32_t i = world->awake.count; i-- > 0;) {
        BodyId id = world->awake.items[i];
        Body *body = body_at(world, id);
        if (!body->marked) continue;
        body->marked = false;
        body->def.velocity = (Vec2){0, 0};
        if (body->def.rotates) body->def.spin = 0;
        body_delist(world, &world->awake, id);
        body_rehash(world, id);
    }
    note_lists_changed(dynamics);
}
