#include "physics/dynamics/validate.h"

#include "physics/state.h"

static bool is_awake(const Body *body) {
    return body->def.type == BODY_DYNAMIC && !body_sleeps(body);
}

/* A contact's dynamic bodies are both awake or both asleep, and only one that touches has force. */
static bool contact_is_valid(const World *world, const Contact *contact, bool sleeps) {
    const Shape *a = shape_at(world, contact->a), *b = shape_at(world, contact->b);
    const Body *first = body_at(world, a->body), *second = body_at(world, b->body);
    if (a->removed || b->removed || a->sensor || b->sensor || first == second) return false;
    if (contact->with_wall != (second->def.type != BODY_DYNAMIC)) return false;
    if (first->def.type != BODY_DYNAMIC || body_sleeps(first) != sleeps) return false;
    if (!contact->with_wall && body_sleeps(second) != sleeps) return false;
    if (contact->normal_force[0] < 0 || contact->normal_force[1] < 0) return false;
    return contact->touching ||
           (!sleeps && contact->normal_force[0] + contact->normal_force[1] == 0);
}

static bool awake_bodies_are_valid(const World *world) {
    for (uint32_t i = 0; i < world->awake.count; i++) {
        const Body *body = body_at(world, world->awake.items[i]);
        if (body->removed || body->marked || !is_awake(body) || body->list_index != i) return false;
        if (!isfinite(vec2_extent(body->def.position) + vec2_extent(body->def.velocity) +
                      body->def.angle + body->def.spin)) {
            return false;
        }
    }
    return true;
}

static bool lists_joint(const World *world, BodyId body, JointId id) {
    JointId next = body_at(world, body)->first_joint;
    while (next != NO_JOINT && next != id) next = joint_next_of(joint_at(world, next), body);
    return next == id;
}

/* Each joint is in the lists of its bodies, and does not join a sleeper to an awake body. */
static bool joints_are_valid(const World *world) {
    uint32_t count = 0;
    for (JointId id = world->dynamics.oldest_joint - 1; id != NO_JOINT; count++) {
        const Joint *joint = joint_at(world, id);
        bool any_awake = false, any_asleep = false;
        for (int side = 0; side < 2; side++) {
            if (joint->bodies[side] == NO_BODY) continue;
            const Body *body = body_at(world, joint->bodies[side]);
            if (body->removed || !lists_joint(world, joint->bodies[side], id)) return false;
            any_awake |= is_awake(body);
            any_asleep |= body_sleeps(body);
        }
        if (joint->removed || (any_awake && any_asleep)) return false;
        id = joint->newer;
    }
    return count == world->dynamics.joint_count;
}

bool dynamics_are_valid(const World *world) {
    const Dynamics *dynamics = &world->dynamics;
    if (!awake_bodies_are_valid(world) || !joints_are_valid(world)) return false;
    if (dynamics->contacts.count + dynamics->sleeping_count > dynamics->contacts.capacity)
        return false;
    /* A step that ran out of memory leaves its contacts to the next. */
    for (uint32_t i = 0; i < dynamics->contacts.count && !dynamics->renews_all; i++) {
        if (!contact_is_valid(world, &dynamics->contacts.items[i], false)) return false;
    }
    uint32_t sleeping = 0;
    for (uint32_t i = 0; i < dynamics->sleeping.count; i++) {
        const Contact *contact = &dynamics->sleeping.items[i];
        if (contact->touching && !contact_is_valid(world, contact, true)) return false;
        sleeping += contact->touching;
    }
    return sleeping == dynamics->sleeping_count;
}
