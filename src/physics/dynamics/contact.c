#include "physics/dynamics/contact.h"

#include "physics/collision/distance.h"
#include "physics/events.h"
#include "physics/shape.h"
#include "physics/state.h"

#include <string.h>

void contacts_renew(World *world, ShapeId id) {
    Dynamics *dynamics = &world->dynamics;
    Shape *shape = shape_at(world, id);
    shape->fat = NO_FAT_BOX;
    /* A body that wakes, or is made, finds all its pairs afresh. */
    if (shape->changed || (!world->awake.count && !dynamics->contacts.count)) return;
    shape->changed = array_push(&world->pool, &dynamics->changed, id);
    dynamics->renews_all |= !shape->changed;
}

bool contacts_note_removal(World *world) {
    return world->dynamics.has_ended_shapes |= world->dynamics.contacts.count > 0;
}

/* Where the two shapes are nearest, without a change to either. */
static Touch measure(const World *world, const Contact *contact) {
    Convex convex[2];
    Hull hulls[2];
    Edge rooms[2][POINT_LIMIT];
    for (int i = 0; i < 2; i++) {
        const Shape *shape = shape_at(world, i ? contact->b : contact->a);
        const Body *body = body_at(world, shape->body);
        convex[i] = shape->removed    ? (Convex){shape->convex.core, shape->convex.radius, NULL}
                    : body->is_placed ? shape->convex
                                      : shape_pose(shape, body, &hulls[i], rooms[i]);
    }
    Vec2 normal = convex_separation(convex[0], convex[1]).normal;
    return (Touch){contact->a, contact->b, convex_contact_point(convex[0], convex[1], normal),
                   normal, (double)contact->normal_force[0] + contact->normal_force[1]};
}

void contact_end_at(World *world, Contact *contact, Vec2 point, Vec2 normal) {
    events_end(world, contact->a, contact->b, point, normal);
    *contact = (Contact){contact->a, contact->b, .with_wall = contact->with_wall};
}

void contact_end(World *world, Contact *contact) {
    Touch touch = measure(world, contact);
    contact_end_at(world, contact, touch.point, touch.normal);
}

void contacts_end_removed(World *world) {
    Dynamics *dynamics = &world->dynamics;
    if (!dynamics->has_ended_shapes) return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < dynamics->contacts.count; i++) {
        Contact *contact = &dynamics->contacts.items[i];
        if (!shape_at(world, contact->a)->removed && !shape_at(world, contact->b)->removed) {
            dynamics->contacts.items[kept++] = *contact;
        } else if (contact->touching) {
            contact_end(world, contact);
        }
    }
    dynamics->contacts.count = kept;
    dynamics->has_ended_shapes = dynamics->indexes[0].is_current = false;
    shapes_reclaim(world);
}

static bool build_index(World *world, const ContactList *contacts, ContactIndex *index) {
    if (index->is_current) return true;
    if (!array_reserve(&world->pool, &index->firsts, world->bodies.count) ||
        !array_reserve(&world->pool, &index->nexts, 2 * (size_t)contacts->count)) {
        return false;
    }
    index->firsts.count = world->bodies.count;
    memset(index->firsts.items, 0xff, index->firsts.count * sizeof(uint32_t));
    for (uint32_t end = 2 * contacts->count; end-- > 0;) {
        const Contact *contact = &contacts->items[end / 2];
        if (!contact->touching) continue;
        BodyId body = shape_at(world, end % 2 ? contact->b : contact->a)->body;
        index->nexts.items[end] = index->firsts.items[body];
        index->firsts.items[body] = end;
    }
    return index->is_current = true;
}

void contacts_visit_body(World *world, BodyId id, TouchVisitor *visit, void *context) {
    Dynamics *dynamics = &world->dynamics;
    contacts_end_removed(world);
    for (int i = 0; i < 2; i++) {
        const ContactList *contacts = i ? &dynamics->sleeping : &dynamics->contacts;
        const ContactIndex *index = &dynamics->indexes[i];
        if (!contacts->count || !build_index(world, contacts, &dynamics->indexes[i])) continue;
        uint32_t end = id < index->firsts.count ? index->firsts.items[id] : NO_INDEX;
        for (; end != NO_INDEX; end = index->nexts.items[end]) {
            Touch touch = measure(world, &contacts->items[end / 2]);
            if (end % 2) {
                touch = (Touch){touch.other, touch.shape, touch.point, vec2_scale(touch.normal, -1),
                                touch.force};
            }
            visit(context, &touch);
        }
    }
}

void contacts_visit_all(const World *world, TouchVisitor *visit, void *context) {
    const ContactList *lists[] = {&world->dynamics.contacts, &world->dynamics.sleeping};
    for (int list = 0; list < 2; list++) {
        for (uint32_t i = 0; i < lists[list]->count; i++) {
            const Contact *contact = &lists[list]->items[i];
            if (!contact->touching || shape_at(world, contact->a)->removed) continue;
            if (shape_at(world, contact->b)->removed) continue;
            Touch touch = measure(world, contact);
            visit(context, &touch);
        }
    }
}
