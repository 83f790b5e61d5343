/* Joints between bodies. The caller checks what it passes: the two bodies differ, `min` is not
 * over `max`, and a gear's joints are two different hinges or sliders. */
#pragma once

#include "physics/types.h"

/* The defaults for a joint between the two bodies where they are now. `b` may be NO_BODY, and for
 * a gear both are. The anchors and the length are left at zero. */
JointDef joint_defaults(const World *world, JointKind kind, BodyId a, BodyId b);

/* The `length` that a rod, rope, spring or pulley has at the poses of its def. */
double joint_natural_length(const JointDef *def);

/* The id that the next joint will have. */
JointId world_next_joint_id(const World *world);

/* NO_JOINT if there is no memory. */
JointId joint_create(World *world, const JointDef *def);

/* Also removes the gears that use it. It does nothing to a joint that is removed already. */
void joint_remove(World *world, JointId id);

/* For a body that is about to be removed. */
void joints_remove_all(World *world, BodyId id);

/* Tells the joints of a body that it has changed its type. */
void joints_note_type(World *world);

/* Frees for reuse the id of a joint that was removed at least two ticks ago, so that no event names
 * it any more, and returns it. NO_JOINT if there is none. */
JointId world_reclaim_joint(World *world);

/* These three also answer for a removed joint, with its last values, until its id is reclaimed. A
 * joint is removed with either of its bodies, and when it breaks. */
bool joint_is_removed(const World *world, JointId id);
const JointDef *joint_def(const World *world, JointId id);
double joint_force(const World *world, JointId id);

/* Changes anything but the kind and what is joined. The joint keeps its forces, so a machine runs
 * on smoothly. It wakes the bodies if anything but the colour differs. */
void joint_set(World *world, JointId id, const JointDef *def);

/* The position along a slider or wheel, or else the angle between the two bodies. */
double joint_coordinate(const World *world, JointId id);

/* Writes where the anchors of `a` and `b` are, in world coordinates, at an `alpha` as for
 * `body_draw_position`. For a gear, they are the anchors of its two joints. */
void joint_anchors(const World *world, JointId id, double alpha, Vec2 anchors[2]);

/* The joints in creation order. Each returns NO_JOINT at the end. */
JointId world_first_joint(const World *world);
JointId joint_next(const World *world, JointId id);

/* For a step. Writes the bodies that a joint acts on, and returns how many there are. */
int joint_bodies(const World *world, JointId id, BodyId bodies[4]);

/* For a step. Whether its motor keeps its bodies awake, however slowly they move. */
bool joint_is_driving(const World *world, JointId id);

/* For a step. Brings `Dynamics.awake_joints` up to date. False if there is no memory. */
bool joints_list_awake(World *world);

/* Moves a joint to the end of the creation order. */
void joint_make_newest(World *world, JointId id);
