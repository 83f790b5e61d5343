/* Takes the solver's results back: the forces that start the next step, what each body felt, and
 * which pairs began and ceased to touch. */
#include "physics/dynamics/contact.h"
#include "physics/dynamics/pipeline.h"
#include "physics/events.h"
#include "physics/joint.h"

/* A body is being crushed once this share of its least width is inside a wall. */
#define CRUSHED (1.0F / 16)

static inline void note_wall(const Step *step, const Contact *contact, float gap, float drive,
                             SlotNotes *notes) {
    bool is_crushed = -gap > step->proxies.items[contact->a].min_extent * CRUSHED;
    notes->flags |= SLOT_ANCHORED | (gap < -PARTED_GAP ? SLOT_SUNK : 0) | (is_crushed ? SLOT_CRUSHED : 0);
    notes->drive = larger(notes->drive, drive);
}

/* `arms` and `impact` may be NULL. */
__attribute__((always_inline)) static inline void
store_batch(const Step *step, const Region *region, const BatchItems *items, const ContactBatch *batch,
            const ArmBatch *arms, const ImpactBatch *impact) {
    float per_substep = 1 / region->substep;
    for (unsigned lane = 0; lane < items->count; lane++) {
        uint32_t index = items->items[lane];
        Contact *contact = &step->world->dynamics.contacts.items[index];
        bool is_pushed = !impact || impact->peak[lane] > 0;
        bool is_pressed = is_pushed || impact->bounce_speed[lane] > 0;
        if (!is_pressed && !contact->touching) continue;
        float first = batch->normal_impulse[lane] * per_substep;
        float second = arms ? arms->second_impulse[lane] * per_substep : 0;
        float force = first + second, gap = batch->gap[lane];
        contact->normal_force[0] = first;
        contact->normal_force[1] = second;
        contact->tangent_force = batch->tangent_impulse[lane] * per_substep;
        contact->rolling_torque = impact ? impact->rolling_impulse[lane] * per_substep : 0;
        uint8_t state = step->states.items[index];
        bool holds = (force > 0) | (gap <= PARTED_GAP);
        step->states.items[index] = state | (holds ? LINK_HOLDS : 0) | (is_pressed ? LINK_PRESSED : 0);
        if (!is_pressed) continue;

        uint32_t slot = batch->a[lane] / 4;
        SlotNotes *a = &step->notes.items[slot], *b = &step->notes.items[batch->b[lane] / 4];
        uint8_t flags = SLOT_PRESSED | (is_pushed ? SLOT_PUSHED : 0);
        /* A wall that a body only slides down does not bear its weight. */
        const float *pull = step->masses.items[slot].acceleration;
        bool bears = (pull[0] * batch->nx[lane] + pull[1] * batch->ny[lane] != 0) |
                     (contact->tangent_force != 0) | ((pull[0] == 0) & (pull[1] == 0));
        flags |= (force > 0) & bears ? SLOT_SUPPORTED : 0;
        a->flags |= flags;
        b->flags |= flags;
        a->stored += force * larger(-gap, 0);
        if (!(state & LINK_RIGID))
            a->load = larger(a->load, force * (batch->inverse_mass_a[lane] + batch->inverse_mass_b[lane]));
        float belt = impact ? fabsf(impact->surface_speed[lane]) : 0;
        if (state & LINK_WALL) {
            note_wall(step, contact, gap, b->drive + belt, a);
        } else if (belt > 0) {
            a->drive = larger(a->drive, belt);
        }
        if (!impact || contact->touching) continue;
        ContactSim *manifold = &step->manifolds.items[index];
        manifold->impulse = impact->total[lane];
        if (impact->bounce_speed[lane] > 0)
            manifold->closing = impact->bounce_speed[lane] * (float)step->dt;
    }
}

void contacts_store(const Step *step, const Region *region) {
    const Constraints *constraints = region->constraints;
    const ConstraintGraph *graph = &constraints->contact_graph;
    uint32_t first_lively = graph->firsts[CONTACT_LIVELY];
    for (uint32_t i = 0; i < graph->batches.count; i++) {
        const BatchItems *items = &graph->batches.items[graph->order.items[i]];
        const ArmBatch *arms = region->turns ? &constraints->arms.items[i] : NULL;
        if (i < first_lively) {
            store_batch(step, region, items, &constraints->contacts.items[i], arms, NULL);
        } else {
            store_batch(step, region, items, &constraints->contacts.items[i], arms,
                        &constraints->impacts.items[i - first_lively]);
        }
    }
}

/* Where the shapes met: at the nearer point, or between the two if they lie level. */
static Vec2 meeting_point(const Step *step, const Contact *contact, const ContactSim *manifold) {
    const Proxy *proxy = &step->proxies.items[contact->a];
    float tilt = manifold->gaps[1] - manifold->gaps[0];
    double arm = fabsf(tilt) < slop_for(proxy->min_extent)
                     ? (manifold->arms_a[0] + manifold->arms_a[1]) / 2
                     : manifold->arms_a[tilt < 0];
    Vec2 centre = vec2_add(proxy_centre(proxy), vec2_scale(vec2_of(proxy->path), manifold->time));
    return vec2_add(centre, vec2_turned((Vec2){manifold->lever_a, -arm}, vec2_of(manifold->normal)));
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

void report_contacts(Step *step) {
    ContactList *contacts = &step->world->dynamics.contacts;
    uint32_t *changed = step->members.items, count = 0, ended = 0;
    for (uint32_t i = 0; i < contacts->count; i++) {
        uint8_t state = step->states.items[i];
        changed[count] = i;
        count += contacts->items[i].touching ? !(state & LINK_HOLDS) : !!(state & LINK_PRESSED);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (contacts->items[changed[i]].touching) {
            step->active.items[ended++] = changed[i];
        } else {
            begin_contact(step, changed[i]);
        }
    }
    for (uint32_t i = 0; i < ended; i++) {
        uint32_t index = step->active.items[i];
        Contact *contact = &contacts->items[index];
        if (step->states.items[index] & LINK_ACTIVE) {
            const ContactSim *manifold = &step->manifolds.items[index];
            contact_end_at(step->world, contact, meeting_point(step, contact, manifold),
                           vec2_of(manifold->normal));
        } else {
            contact_end(step->world, contact);
        }
    }
}

bool report_broken_joints(Step *step) {
    World *world = step->world;
    bool any = false;
    for (uint32_t i = 0; i < step->regions.count; i++) any |= step->regions.items[i].has_broken_joint;
    for (uint32_t i = 0; any && i < world->dynamics.awake_joints.count; i++) {
        JointId id = world->dynamics.awake_joints.items[i];
        const Joint *joint = joint_at(world, id);
        if (joint->removed || joint->force <= joint->def.break_force) continue;
        Vec2 anchors[2];
        joint_anchors(world, id, 1, anchors);
        bool is_alone = joint->bodies[0] == NO_BODY;
        events_break(world, id, joint->bodies[is_alone], joint->bodies[!is_alone], anchors[0]);
        joint_remove(world, id);
    }
    return any;
}
