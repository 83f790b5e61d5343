/* The solver's pass over batches of joints.
 *
 * A joint's anchors and axis turn with its bodies from one substep to the next. So a pass first
 * applies the joint's impulses again along their new directions, in place of what it applied
 * before, and then solves its rows. Rows that share a direction are solved on one number, the speed
 * along it, and are applied together. */
#pragma once

#include "physics/dynamics/joints/linkages.h"
#include "physics/dynamics/kernels/joint_poses.h"

/* How much harder to turn a pinned body can be than a free one. It bounds a rounding error. */
#define LEAST_PINNED_SHARE 1e-4F

/* A limit is relaxed unless its spring pushes with at most this many times its last load. */
#define EXPLAINED_LOADS 2

typedef enum JointPass {
    JOINTS_WARM_START,
    JOINTS_SOLVE,
    JOINTS_RELAX /* Solves only the limits, and without their springs. */
} JointPass;

/* A batch, with its bodies as they are now. */
typedef struct Joints {
    JointBatch *batch;
    const Pass *pass;
    JointPass kind;
    BodyPair v;
    SimdFloat mass, inertia_a, inertia_b; /* Inverses; `mass` is that of both. */
    SimdVec anchor_a, anchor_b, apart;
    SimdFloat angle;
} Joints;

SIMD_INLINE Joints load_joints(const Step *step, JointBatch *batch, const Pass *pass,
                               JointPass kind) {
    return (Joints){.batch = batch,
                    .pass = pass,
                    .kind = kind,
                    .v = {gather_motions(step->velocities.items, batch->a),
                          gather_motions(step->velocities.items, batch->b)},
                    .mass = simd_load(batch->inverse_mass_a) + simd_load(batch->inverse_mass_b),
                    .inertia_a = simd_load(batch->inverse_inertia_a),
                    .inertia_b = simd_load(batch->inverse_inertia_b),
                    .anchor_a = load_vec(batch->now_a),
                    .anchor_b = load_vec(batch->now_b),
                    .apart = load_vec(batch->now_apart),
                    .angle = simd_load(batch->now_angle)};
}

/* Makes the joint's whole effect in this substep that of an impulse on b, at `anchor_a` and
 * `anchor_b`, and of a torque on b. */
SIMD_INLINE void apply_joints(Joints *j, SimdVec impulse, SimdFloat torque) {
    JointBatch *batch = j->batch;
    SimdFloat now[4] = {impulse.x, impulse.y, cross(j->anchor_a, impulse) + torque,
                        cross(j->anchor_b, impulse) + torque};
    SimdFloat change[4];
    for (int i = 0; i < 4; i++) {
        change[i] = now[i] - simd_load(batch->applied[i]);
        simd_store(batch->applied[i], now[i]);
    }
    SimdFloat mass_a = simd_load(batch->inverse_mass_a), mass_b = simd_load(batch->inverse_mass_b);
    j->v.a.x -= mass_a * change[0];
    j->v.a.y -= mass_a * change[1];
    j->v.a.z -= j->inertia_a * change[2];
    j->v.b.x += mass_b * change[0];
    j->v.b.y += mass_b * change[1];
    j->v.b.z += j->inertia_b * change[3];
}

/* The velocity of b's anchor, as seen from a's. */
SIMD_INLINE SimdVec anchor_velocity(const Joints *j) {
    return (SimdVec){(j->v.b.x - j->v.a.x) - (j->v.b.z * j->anchor_b.y - j->v.a.z * j->anchor_a.y),
                     (j->v.b.y - j->v.a.y) + (j->v.b.z * j->anchor_b.x - j->v.a.z * j->anchor_a.x)};
}

/* The speed that a unit impulse along `direction` gives the anchors along it. */
SIMD_INLINE SimdFloat response_along(const Joints *j, SimdVec direction) {
    SimdFloat a = cross(j->anchor_a, direction), b = cross(j->anchor_b, direction);
    return j->mass + (j->inertia_a * a * a + j->inertia_b * b * b);
}

SIMD_INLINE SimdMask has_trait(SimdMask traits, int trait) {
    return (traits & trait) != 0;
}

/* One direction in which a joint may have a spring, a motor and limits. */
typedef struct Freedom {
    SimdFloat coordinate, speed, response, mass;
} Freedom;

SIMD_INLINE void set_row(JointBatch *batch, JointRow row, Freedom *freedom, SimdFloat impulse) {
    SimdMask is_used = has_trait(batch->traits, 1 << row);
    freedom->speed +=
        simd_keep(is_used, (impulse - simd_load(batch->impulses[row])) * freedom->response);
    simd_store(batch->impulses[row], simd_keep(is_used, impulse));
}

/* `room` is how far the limit is, and `sign` the way in which it pushes. */
SIMD_INLINE void solve_limit(const Joints *j, JointRow row, Freedom *freedom, SimdFloat room,
                             float sign) {
    SimdFloat old = simd_load(j->batch->impulses[row]) * sign;
    SimdFloat bias = simd_max(room, SIMD_ZERO) * j->pass->per_substep;
    SimdFloat push = simd_clamp(-room * j->pass->rate, SIMD_ZERO, simd_all(JOINT_CORRECTION_SPEED));
    bias = j->kind == JOINTS_SOLVE ? bias - push : SIMD_ZERO;
    SimdFloat impulse = simd_max(old - freedom->mass * (freedom->speed * sign + bias), SIMD_ZERO);
    if (j->kind == JOINTS_SOLVE) {
        impulse *= simd_choose(simd_positive(room), simd_all(1), j->pass->scale);
        /* It has just been struck, or is pushing the body out from beyond it. */
        SimdFloat most =
            simd_max(impulse, simd_keep(simd_positive(impulse), freedom->mass * push * (1 / LEAK)));
        j->batch->to_relax |=
            simd_less(old * EXPLAINED_LOADS, most) & has_trait(j->batch->traits, 1 << row);
    }
    if (j->kind == JOINTS_RELAX) impulse = simd_keep(simd_positive(old), impulse);
    set_row(j->batch, row, freedom, impulse * sign);
}

SIMD_INLINE SimdFloat freedom_impulse(const JointBatch *batch) {
    return (simd_load(batch->impulses[ROW_SPRING]) + simd_load(batch->impulses[ROW_MOTOR])) +
           (simd_load(batch->impulses[ROW_LOWER]) + simd_load(batch->impulses[ROW_UPPER]));
}

/* The spring pulls towards `rest`. */
SIMD_INLINE void solve_freedom(const Joints *j, Freedom freedom, SimdFloat rest) {
    JointBatch *batch = j->batch;
    if (batch->rows & 1 << ROW_SPRING && j->kind == JOINTS_SOLVE) {
        SimdFloat bias = simd_within((freedom.coordinate - rest) * simd_load(batch->spring_rate),
                                     simd_load(batch->max_bias));
        SimdFloat impulse =
            simd_load(batch->impulses[ROW_SPRING]) - freedom.mass * (freedom.speed + bias);
        SimdFloat gain = simd_load(batch->spring_gain);
        /* A linear spring is tuned to the bodies' masses alone. If its stiffness followed the mass
         * that its anchors feel, it would change as they turn, and could pump in energy. */
        if (batch->family != FAMILY_PIVOT) {
            SimdFloat most =
                j->pass->per_substep * STIFFNESS * simd_inverse(simd_load(batch->spring_rate));
            gain = simd_max(gain, simd_min(gain * freedom.response * simd_load(batch->mass), most));
        }
        set_row(batch, ROW_SPRING, &freedom, impulse * (gain / (gain + 1)));
    }
    if (batch->rows & 1 << ROW_MOTOR && j->kind == JOINTS_SOLVE) {
        SimdFloat impulse = simd_load(batch->impulses[ROW_MOTOR]) -
                            freedom.mass * (freedom.speed - simd_load(batch->motor_speed));
        set_row(batch, ROW_MOTOR, &freedom,
                simd_within(impulse, simd_load(batch->max_motor_impulse)));
    }
    if (batch->rows & 1 << ROW_LOWER)
        solve_limit(j, ROW_LOWER, &freedom, freedom.coordinate - simd_load(batch->lower), 1);
    if (batch->rows & 1 << ROW_UPPER)
        solve_limit(j, ROW_UPPER, &freedom, simd_load(batch->upper) - freedom.coordinate, -1);
}

/* The rows of the angle see the bodies as pinned together: each of their impulses comes with the
 * one at the anchors that keeps those still (a Schur complement). So a motor, a limit or a spring
 * on a long arm acts on the arm's true inertia. */
SIMD_INLINE void solve_pivots(Joints *j) {
    JointBatch *batch = j->batch;
    SimdVec old = load_vec(batch->impulses + ROW_X);
    SimdFloat torque = batch->rows ? freedom_impulse(batch) : SIMD_ZERO;
    apply_joints(j, old, torque);
    if (j->kind == JOINTS_WARM_START) return;

    Symmetric mass = {simd_load(batch->frame[0]), simd_load(batch->frame[1]),
                      simd_load(batch->frame[2])};
    SimdFloat rate = simd_load(batch->rate), max_bias = simd_load(batch->max_bias),
              scale = simd_all(1);
    SimdVec impulse = old, velocity = anchor_velocity(j), reaction = {SIMD_ZERO, SIMD_ZERO};
    if (j->kind == JOINTS_SOLVE) {
        velocity.x += simd_within(j->apart.x * rate, max_bias);
        velocity.y += simd_within(j->apart.y * rate, max_bias);
        impulse = minus(old, times(mass, velocity));
        scale = simd_load(batch->scale);
    }
    if (batch->limits_point) {
        SimdFloat size = simd_sqrt(dot(impulse, impulse)) + TINY;
        scale = simd_min(simd_load(batch->max_impulse) / size, scale);
    }
    if (batch->rows) {
        SimdFloat free = j->inertia_a + j->inertia_b;
        SimdVec swing = {-(j->inertia_a * j->anchor_a.y + j->inertia_b * j->anchor_b.y),
                         j->inertia_a * j->anchor_a.x + j->inertia_b * j->anchor_b.x};
        SimdMask has_rows = has_trait(batch->traits, (1 << ROW_COUNT) - (1 << ROW_SPRING));
        reaction = times(mass, swing);
        reaction = (SimdVec){simd_keep(has_rows, reaction.x), simd_keep(has_rows, reaction.y)};
        Freedom freedom = {j->angle, (j->v.b.z - j->v.a.z) + dot(swing, minus(impulse, old)),
                           .response =
                               simd_max(free - dot(swing, reaction), free * LEAST_PINNED_SHARE)};
        freedom.mass = simd_inverse(freedom.response);
        solve_freedom(j, freedom, SIMD_ZERO);
        /* The point's spring gives only for what is not a reaction to the torque. */
        impulse = plus_scaled(impulse, reaction, torque);
        torque = freedom_impulse(batch);
    }
    impulse = (SimdVec){impulse.x * scale, impulse.y * scale};
    if (batch->rows) impulse = plus_scaled(impulse, reaction, -torque);
    simd_store(batch->impulses[ROW_X], impulse.x);
    simd_store(batch->impulses[ROW_Y], impulse.y);
    apply_joints(j, impulse, torque);
}

SIMD_INLINE void apply_lines(Joints *j, SimdVec axis) {
    SimdVec impulse = {freedom_impulse(j->batch), simd_load(j->batch->impulses[ROW_X])};
    apply_joints(j, rotate(impulse, axis), simd_load(j->batch->impulses[ROW_Y]));
}

/* ROW_X keeps b on the line. ROW_Y holds a slider's angle, or is a wheel's motor. */
SIMD_INLINE void solve_lines(Joints *j) {
    JointBatch *batch = j->batch;
    SimdVec axis = load_vec(batch->frame), across = {-axis.y, axis.x};
    apply_lines(j, axis);
    if (j->kind == JOINTS_WARM_START) return;

    SimdFloat response = response_along(j, axis);
    solve_freedom(j,
                  (Freedom){dot(j->apart, axis), dot(anchor_velocity(j), axis), response,
                            simd_inverse(response)},
                  SIMD_ZERO);
    apply_lines(j, axis);
    if (j->kind == JOINTS_RELAX) return;

    SimdFloat mass = simd_inverse(response_along(j, across)),
              old = simd_load(batch->impulses[ROW_X]);
    SimdFloat bias =
        simd_within(dot(j->apart, across) * j->pass->rate, simd_all(JOINT_CORRECTION_SPEED));
    SimdFloat impulse = old - mass * (dot(anchor_velocity(j), across) + bias);
    SimdFloat free = j->inertia_a + j->inertia_b, rate = simd_load(batch->rate);
    SimdFloat swing =
        j->inertia_a * cross(j->anchor_a, across) + j->inertia_b * cross(j->anchor_b, across);
    SimdFloat inertia =
        simd_inverse(simd_max(free - swing * mass * swing, free * LEAST_PINNED_SHARE));
    SimdFloat spin = (j->v.b.z - j->v.a.z) + swing * (impulse - old);
    SimdFloat old_torque = simd_load(batch->impulses[ROW_Y]);
    bias = simd_choose(simd_positive(rate), j->angle * rate, -simd_load(batch->motor_speed));
    SimdFloat torque = simd_within((old_torque - inertia * (spin + bias)) * simd_load(batch->scale),
                                   simd_load(batch->max_impulse));
    simd_store(batch->impulses[ROW_X],
               (impulse + swing * mass * old_torque) * j->pass->scale - swing * mass * torque);
    simd_store(batch->impulses[ROW_Y], torque);
    apply_lines(j, axis);
}

SIMD_INLINE void solve_distances(Joints *j) {
    SimdFloat length = simd_load(j->batch->frame[2]);
    SimdVec axis = load_vec(j->batch->frame);
    SimdFloat impulse = freedom_impulse(j->batch);
    apply_joints(j, (SimdVec){axis.x * impulse, axis.y * impulse}, SIMD_ZERO);
    if (j->kind == JOINTS_WARM_START) return;
    SimdFloat response = response_along(j, axis);
    solve_freedom(
        j, (Freedom){length, dot(anchor_velocity(j), axis), response, simd_inverse(response)},
        simd_load(j->batch->lower));
    impulse = freedom_impulse(j->batch);
    apply_joints(j, (SimdVec){axis.x * impulse, axis.y * impulse}, SIMD_ZERO);
}

/* What a pass changes in a batch, besides the velocities. */
typedef struct JointImpulses {
    Lanes applied[4], impulses[ROW_COUNT];
} JointImpulses;

SIMD_INLINE void restore_lanes(Lanes *to, Lanes *from, int count, SimdMask kept) {
    for (int i = 0; i < count; i++)
        simd_store(to[i], simd_choose(kept, simd_load(to[i]), simd_load(from[i])));
}

SIMD_INLINE SimdRecords choose_motions(SimdMask mask, SimdRecords yes, SimdRecords no) {
    return (SimdRecords){simd_choose(mask, yes.x, no.x), simd_choose(mask, yes.y, no.y),
                         simd_choose(mask, yes.z, no.z), SIMD_ZERO};
}

SIMD_INLINE void pass_over_batch(const Step *step, JointBatch *batch, const Pass *pass,
                                 JointPass kind) {
    JointImpulses old;
    memcpy(old.applied, batch->applied, sizeof old.applied);
    memcpy(old.impulses, batch->impulses, sizeof old.impulses);
    if (kind == JOINTS_SOLVE) batch->to_relax = (SimdMask){0};
    Joints j = load_joints(step, batch, pass, kind);
    BodyPair before = j.v;
    if (batch->family == FAMILY_PIVOT) {
        solve_pivots(&j);
    } else if (batch->family == FAMILY_LINE) {
        solve_lines(&j);
    } else {
        solve_distances(&j);
    }
    if (kind == JOINTS_RELAX) {
        restore_lanes(batch->applied, old.applied, 4, batch->to_relax);
        restore_lanes(batch->impulses, old.impulses, ROW_COUNT, batch->to_relax);
        j.v = (BodyPair){choose_motions(batch->to_relax, j.v.a, before.a),
                         choose_motions(batch->to_relax, j.v.b, before.b)};
    }
    scatter_motions(step->velocities.items, batch->a, j.v.a);
    scatter_motions(step->velocities.items, batch->b, j.v.b);
    if (kind == JOINTS_WARM_START) return;
    SimdVec added = load_vec(batch->applied);
    if (kind == JOINTS_RELAX) {
        added = minus(added, load_vec(old.applied));
        added = (SimdVec){simd_keep(batch->to_relax, added.x), simd_keep(batch->to_relax, added.y)};
    }
    simd_store(batch->total[0], simd_load(batch->total[0]) + added.x);
    simd_store(batch->total[1], simd_load(batch->total[1]) + added.y);
}

SIMD_INLINE void pass_over_joints(const Step *step, const Region *region, const Pass *pass,
                                  JointPass kind) {
    const Constraints *constraints = region->constraints;
    JointBatch *batches = (JointBatch *)constraints->joints.items;
    for (uint32_t i = 0; i < constraints->joint_graph.firsts[FAMILY_COUNT]; i++) {
        if (kind != JOINTS_RELAX || simd_bits(batches[i].to_relax))
            pass_over_batch(step, &batches[i], pass, kind);
    }
    if (constraints->linkages.count && kind != JOINTS_RELAX)
        linkages_solve(step, region, kind == JOINTS_WARM_START);
}

static void solve_joints(const Step *step, const Region *region, const Pass *pass) {
    pass_over_joints(step, region, pass, JOINTS_SOLVE);
}

static void relax_joints(const Step *step, const Region *region, const Pass *pass) {
    pass_over_joints(step, region, pass, JOINTS_RELAX);
}
