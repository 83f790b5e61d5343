/* Where the two ends of a joint are at the start of a step. */
#pragma once

#include "physics/collision/hull.h"
#include "physics/dynamics/pipeline.h"

/* A joint's force counts this much towards a body's load: a stretch shows less than a sag does. */
#define JOINT_LOAD_SHARE 0.25F

typedef struct JointEnd {
    Vec2 point;    /* The anchor, in world coordinates. */
    Vec2 arm;      /* To it from what the body turns about. Zero if the body does not move. */
    Vec2 rotation; /* Of the body. */
    double angle;
    uint32_t sim;
} JointEnd;

static inline JointEnd joint_end(const World *world, const Joint *joint, int side) {
    Vec2 anchor = joint->anchors[side];
    if (joint->bodies[side] == NO_BODY) return (JointEnd){anchor, {0, 0}, {1, 0}, 0, NO_SIM};
    const Body *body = body_at(world, joint->bodies[side]);
    JointEnd end = {body_pivot(body), .rotation = body->rotation, .angle = body->def.angle,
                    .sim = sim_of(world, body)};
    if (body->def.type == BODY_DYNAMIC) {
        end.arm = vec2_turned(vec2_sub(anchor, body->centroid), end.rotation);
    } else if (end.sim != NO_SIM) {
        /* A kinematic body is already where it ends the step. */
        end.point = vec2_sub(end.point, body->motion);
        end.angle -= body->turn;
        end.rotation = rotation_at(end.angle);
        end.arm = vec2_turned(anchor, end.rotation);
    }
    end.point = vec2_add(end.point, vec2_turned(anchor, end.rotation));
    return end;
}

/* The pose that puts the anchor where it is, for an end that is not on an awake body. */
static inline JointPose joint_wall_pose(const World *world, const Joint *joint, int side) {
    JointEnd end = joint_end(world, joint, side);
    F64x2 centre = f64x2_of(vec2_sub(end.point, end.arm));
    JointPose pose = {.angle = (float)end.angle,
                      .angle_rest = (float)(end.angle - (float)end.angle)};
    f64x2_narrow(pose.centre, centre);
    f64x2_narrow(pose.centre_rest, centre - f64x2_rounded(centre));
    f64x2_narrow(pose.rotation, f64x2_of(end.rotation));
    /* What does not move has no arm. */
    if (end.sim == NO_SIM)
        memcpy(pose.centroid, joint->settings.anchors[side], sizeof pose.centroid);
    return pose;
}

/* Records a joint's force in the step, and returns whether that breaks it. */
static inline bool joint_set_force(Joint *joint, double force) {
    joint->force = isfinite(force) ? (float)force : 0;
    if (!isfinite(force)) memset(joint->forces, 0, sizeof joint->forces);
    return joint->force > joint->break_force;
}

static inline void note_joint_on(SlotNotes *notes, float load) {
    notes->flags |= SLOT_PRESSED | SLOT_PUSHED | (load > 0 ? SLOT_SUPPORTED : 0);
    notes->load = larger(notes->load, load * JOINT_LOAD_SHARE);
}
