/* Reports which pairs began and ceased to touch in a step, and which joints broke. */
#include "physics/dynamics/contact.h"
#include "physics/dynamics/pipeline.h"
#include "physics/events.h"
#include "physics/joint.h"
#include "physics/prefetch.h"

#define LOOKAHEAD 8

/* Where the shapes met: at the nearer point, or between the two if they lie level. */
static Vec2 meeting_point(const Step *step, const Contact *contact, const ContactSim *manifold) {
    const Proxy *proxy = &step->proxies.items[contact->a];
    float tilt = manifold->gaps[1] - manifold->gaps[0];
    double arm = fabsf(tilt) < slop_for(proxy->min_extent)
                     ? (manifold->arms_a[0] + manifold->arms_a[1]) / 2
                     : manifold->arms_a[tilt < 0];
    Vec2 centre = vec2_add(proxy_centre(proxy), vec2_scale(vec2_of(proxy->path), manifold->time));
    return vec2_add(centre,
                    vec2_turned((Vec2){manifold->lever_a, -arm}, vec2_of(manifold->normal)));
}

static void begin_contact(const Step *step, uint32_t index) {
    World *world = step->world;
    Contact *contact = &world->dynamics.contacts.items[index];
    const ContactSim *manifold = &step->manifolds.items[index];
    Vec2 point = meeting_point(step, contact, manifold), normal = vec2_of(manifold->normal);
    events_begin(world, contact->a, contact->b, point, normal, manifold->closing * step->rate,
                 manifold->impulse);
    contact->touching = step->states.items[index] & LINK_HOLDS;
    if (!contact->touching) events_end(world, contact->a, contact->b, point, normal);
}

/* Asks the cache for what an event will need. */
static void foresee(const Step *step, uint32_t index) {
    const Contact *contact = &step->world->dynamics.contacts.items[index];
    prefetch(&shape_at(step->world, contact->a)->part);
    prefetch(&shape_at(step->world, contact->a)->next);
    prefetch(&shape_at(step->world, contact->b)->part);
    prefetch(&shape_at(step->world, contact->b)->next);
    prefetch(&step->proxies.items[contact->a]);
    prefetch(&step->manifolds.items[index]);
}

_Static_assert(LINK_PRESSED >> 1 == LINK_HOLDS, "one shift chooses between them");

void report_contacts(Step *step) {
    ContactList *contacts = &step->world->dynamics.contacts;
    uint32_t *changed = step->members.items, count = 0, ended = 0;
    const uint8_t *states = step->states.items;
    const Contact *all = contacts->items;
    for (uint32_t i = 0, end = contacts->count; i < end; i++) {
        unsigned touching = all[i].touching;
        changed[count] = i;
        count += ((states[i] & (LINK_PRESSED >> touching)) != 0) ^ touching;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (i + LOOKAHEAD < count) foresee(step, changed[i + LOOKAHEAD]);
        if (contacts->items[changed[i]].touching) {
            step->active.items[ended++] = changed[i];
        } else {
            begin_contact(step, changed[i]);
        }
    }
    step->active.count = 0;
    for (uint32_t i = 0; i < ended; i++) {
        uint32_t index = step->active.items[i];
        Contact *contact = &contacts->items[index];
        if (step->states.items[index] & LINK_ACTIVE) {
            const ContactSim *manifold = &step->manifolds.items[index];
            contact_end_at(step->world, contact, meeting_point(step, contact, manifold),
                           vec2_of(manifold->normal));
        } else {
            step->active.items[step->active.count++] = index;
        }
    }
}

void report_lost_contacts(Step *step) {
    for (uint32_t i = 0; i < step->active.count; i++)
        contact_end(step->world, &step->world->dynamics.contacts.items[step->active.items[i]]);
}

bool report_broken_joints(Step *step) {
    World *world = step->world;
    bool any = false;
    for (uint32_t i = 0; i < step->regions.count; i++)
        any |= step->regions.items[i].has_broken_joint;
    for (uint32_t i = 0; any && i < world->dynamics.awake_joints.count; i++) {
        JointId id = world->dynamics.awake_joints.items[i].id;
        const Joint *joint = joint_at(world, id);
        if (joint->removed || joint->force <= joint->break_force) continue;
        Vec2 anchors[2];
        joint_anchors(world, id, 1, anchors);
        bool is_alone = joint->bodies[0] == NO_BODY;
        events_break(world, id, joint->bodies[is_alone], joint->bodies[!is_alone], anchors[0]);
        joint_remove(world, id);
    }
    return any;
}
