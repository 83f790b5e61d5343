/* Creating, changing and removing bodies, and their order of creation. */
#pragma once

#include "physics/types.h"

/* The defaults, with no size. */
BodyDef body_defaults(ShapeKind shape);

/* The id that the next body will have. */
BodyId world_next_id(const World *world);

/* A chain is not dynamic, and has two points that are at least SMALLEST_SIZE apart. NO_BODY if
 * there is no memory. */
BodyId body_create(World *world, const BodyDef *def);

/* Also removes the body's parts and joints, ends its contacts, and wakes what rested on it. Its id
 * is not reused until `world_reclaim` returns it, because unread events may still name it. */
void body_remove(World *world, BodyId id);

/* Finds a removed body that no event names any more, frees its id for reuse, and returns the id.
 * Returns NO_BODY if there is none. */
BodyId world_reclaim(World *world);

/* The pointer is valid until the next body is created, and its extras until this body is next
 * changed or removed. */
const BodyDef *body_def(const World *world, BodyId id);

/* Changes a body, and wakes only what the change affects. A new position or angle is a teleport.
 * The bounds cannot be set this way. */
void body_set(World *world, BodyId id, const BodyDef *def);

/* Quicker ways to change just these. */
void body_set_position(World *world, BodyId id, Vec2 position);
void body_set_velocity(World *world, BodyId id, Vec2 velocity, double spin);

/* Adds to the force through a dynamic body's centre of mass, and the torque about it, that the next
 * step will apply. */
void body_add_force(World *world, BodyId id, Vec2 force, double torque);

Vec2 body_centre_of_mass(const World *world, BodyId id);

/* The distance from the centre of mass to the body's farthest point. */
double body_reach(const World *world, BodyId id);

/* Where a point of a body that stands at the pose `from` is when the body stands at `to`. */
Vec2 pose_transfer(Pose from, Pose to, Vec2 point);

/* The mass of the parts that have densities of their own. */
double body_mass_of_dense_parts(const World *world, BodyId id);

/* The spin that an impulse at a point would add to a dynamic body. */
double body_spin_from(const World *world, BodyId id, Vec2 impulse, Vec2 point);

bool body_is_asleep(const World *world, BodyId id);
bool body_is_older(const World *world, BodyId id, BodyId other);

/* The bodies in creation order, without the bounds. */
BodyList world_bodies(World *world);

/* Makes `list`, which the caller owns, the new creation order. Returns false and changes nothing
 * unless it is a permutation of `world_bodies`. */
bool world_reorder(World *world, BodyList list);
