/* The contacts of a world, as seen from outside a step.
 *
 * A step reads contacts in order, so they are kept in one array, with no lists for each body. When
 * a shape is removed its contacts stay in that array for a while, and are ended together. */
#pragma once

#include "physics/dynamics/state.h"

/* Has the next step look for a shape's pairs again. Call it when a shape is created, jumps, or
 * changes its outline, layers, sensor flag or body's type. Pairs that still touch get no events. */
void contacts_renew(World *world, ShapeId id);

/* Notes that a shape has just been marked as `removed`. Returns false if no contact can name it,
 * so that its id is free at once. Otherwise that must wait for `contacts_end_removed`. */
bool contacts_note_removal(World *world);

/* Ends the contacts of removed shapes, with their events. Afterwards no contact names one. It is
 * free unless `Dynamics.has_ended_shapes`. */
void contacts_end_removed(World *world);

/* Where a solid presses on another. */
typedef struct Touch {
    ShapeId shape, other;
    Vec2 point;
    Vec2 normal; /* From `other` to `shape`. */
    double force;
} Touch;

typedef void TouchVisitor(void *context, const Touch *touch);

/* Visits the touches of a body, asleep or not, as `shape`. `visit` must not change the world. The
 * first call after a step takes time in proportion to all the contacts, and may allocate. */
void contacts_visit_body(World *world, BodyId id, TouchVisitor *visit, void *context);

/* Visits every touch once. It neither changes the world nor allocates. */
void contacts_visit_all(const World *world, TouchVisitor *visit, void *context);

/* Ends a touching contact, with its event. */
void contact_end(World *world, Contact *contact);
void contact_end_at(World *world, Contact *contact, Vec2 point, Vec2 normal);
