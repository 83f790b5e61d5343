/* Single shapes: their ids, and where they are in the world. */
#pragma once

#include "physics/state.h"

/* The shape where its body is now. If it needs a hull, that is written to `hull` and `room`. This
 * changes nothing, so any thread may call it. */
Convex shape_pose(const Shape *shape, const Body *body, Hull *hull, Edge room[POINT_LIMIT]);

/* Whether the shape is its body's own box, unturned, or its own circle. The position and size of
 * the body then give it exactly. */
static inline bool shape_is_plain(const Shape *shape, const Body *body) {
    return shape->part == NO_PART && (body->def.shape == SHAPE_CIRCLE ||
                                      (body->def.shape == SHAPE_BOX && body->def.angle == 0));
}

/* A plain shape, if its body were at `position`. */
static inline Convex plain_convex(const Body *body, Vec2 position) {
    if (body->def.shape == SHAPE_CIRCLE) return convex_circle(position, body->def.size.x);
    return convex_box((Aabb){position, vec2_add(position, body->def.size)});
}

/* Brings the `convex` of each of the body's shapes up to date, unless it `is_placed`. */
void body_place(World *world, BodyId id);

/* Sets the angle and the rotation, and clears `is_placed`. Each box of the body has geometry. */
void body_set_angle(Body *body, double angle);

/* Adds to the angle, remembering for drawing where it was. Call it after `body_advance`. */
static inline void body_add_angle(Body *body, double turn) {
    body->back_turn -= (float)turn;
    body_set_angle(body, body->def.angle + turn);
}

/* Whether a point is inside a placed shape's outline, as far as this shape can tell. A point on a
 * cut between two pieces is inside both, although it only touches each. */
bool shape_holds_point(const Shape *shape, Vec2 point);

/* The box around all the shapes of a body that is placed. */
Aabb body_bounds(const World *world, const Body *body);

/* Makes sure that `shape_take_id` can be called `count` times. False if there is no memory. */
bool shapes_reserve(World *world, uint32_t count);
ShapeId shape_take_id(World *world);

/* Frees for reuse the ids of removed shapes. No contact may name one. */
void shapes_reclaim(World *world);
