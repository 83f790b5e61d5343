#include "physics/dynamics/joints/batches.h"

#include "physics/dynamics/joints/ends.h"
#include "physics/dynamics/joints/linkages.h"
#include "physics/prefetch.h"

/* A limit that is not there. Its distance, as a speed, still fits in a float. */
#define NO_LIMIT 1e20F

/* A spring as a soft constraint. One that is too stiff for the substep is as rigid as can be. */
static Softness spring_for(const JointSettings *settings, const Region *region) {
    float step = (float)(2 * PI * settings->hertz) * region->substep;
    if (settings->hertz == 0 || step * step > STIFFNESS) return region->soft;
    float damped = 2 * settings->damping + step, stiffness = step * damped;
    return (Softness){step / (damped * region->substep + 1e-30F), stiffness / (1 + stiffness)};
}

/* Each of these turns a row on in one lane, with the last step's force. */

static inline void use_row(JointBatch *batch, unsigned lane, JointRow row, const Joint *joint,
                           const Region *region) {
    batch->impulses[row][lane] = joint->forces[row] * region->substep;
    if (row >= ROW_SPRING) batch->rows |= (uint8_t)(1 << row);
}

static void add_spring(JointBatch *batch, unsigned lane, const Joint *joint, const Region *region,
                       Softness softness) {
    use_row(batch, lane, ROW_SPRING, joint, region);
    batch->spring_rate[lane] = softness.rate;
    batch->spring_gain[lane] = softness.scale / larger(1 - softness.scale, 1e-7F);
}

static void add_limits(JointBatch *batch, unsigned lane, const Joint *joint, const Region *region) {
    if (joint->settings.min > -INFINITY) {
        use_row(batch, lane, ROW_LOWER, joint, region);
        batch->lower[lane] = joint->settings.min;
    }
    if (joint->settings.max < INFINITY) {
        use_row(batch, lane, ROW_UPPER, joint, region);
        batch->upper[lane] = joint->settings.max;
    }
}

/* The spring, motor and limits of a hinge or slider. */
static inline void add_freedom(JointBatch *batch, unsigned lane, const Joint *joint,
                               const Region *region) {
    const JointSettings *settings = &joint->settings;
    if (settings->hertz > 0) add_spring(batch, lane, joint, region, spring_for(settings, region));
    if (settings->max_force > 0) {
        use_row(batch, lane, ROW_MOTOR, joint, region);
        batch->motor_speed[lane] = settings->motor_speed;
        batch->max_motor_impulse[lane] = settings->max_force * region->substep;
    }
    add_limits(batch, lane, joint, region);
}

static void add_rows(JointBatch *batch, unsigned lane, const Joint *joint, const Region *region) {
    const JointSettings *settings = &joint->settings;
    Softness held = region->soft;
    batch->max_impulse[lane] = INFINITY;
    batch->max_bias[lane] = JOINT_CORRECTION_SPEED;
    if (batch->family != FAMILY_DISTANCE) {
        use_row(batch, lane, ROW_X, joint, region);
        use_row(batch, lane, ROW_Y, joint, region);
    }
    switch (joint->kind) {
    case JOINT_HINGE:
        add_freedom(batch, lane, joint, region);
        break;
    case JOINT_SLIDER:
        add_freedom(batch, lane, joint, region);
        batch->max_bias[lane] = INFINITY;
        break;
    case JOINT_WELD:
        add_spring(batch, lane, joint, region, spring_for(settings, region));
        break;
    case JOINT_GRAB:
        held = spring_for(settings, region);
        batch->max_impulse[lane] = settings->max_force * region->substep;
        batch->max_bias[lane] = INFINITY;
        batch->limits_point |= settings->max_force < INFINITY;
        break;
    case JOINT_WHEEL:
        add_spring(batch, lane, joint, region, spring_for(settings, region));
        add_limits(batch, lane, joint, region);
        held = (Softness){0, 1};
        batch->motor_speed[lane] = settings->motor_speed;
        batch->max_impulse[lane] = settings->max_force * region->substep;
        batch->max_bias[lane] = INFINITY;
        break;
    case JOINT_ROPE:
        use_row(batch, lane, ROW_UPPER, joint, region);
        batch->upper[lane] = settings->length;
        break;
    default:
        add_spring(batch, lane, joint, region,
                   joint->kind == JOINT_ROD ? region->soft : spring_for(settings, region));
        batch->lower[lane] = settings->length;
        if (joint->kind == JOINT_SPRING) batch->max_bias[lane] = INFINITY;
    }
    batch->rate[lane] = held.rate;
    batch->scale[lane] = held.scale;
}

static inline void set_pair(Lanes *pair, unsigned lane, Vec2 value) {
    pair[0][lane] = (float)value.x;
    pair[1][lane] = (float)value.y;
}

/* As `joint_end`, for an awake body. */
static inline JointEnd awake_end(const Step *step, uint32_t sim, Vec2 anchor) {
    const JointPose *pose = &step->poses.items[sim];
    Vec2 arm = vec2_turned(vec2_sub(anchor, pose->centroid), pose->rotation);
    return (JointEnd){vec2_add(pose->centre, arm), arm, pose->rotation, pose->angle, sim};
}

static inline const AwakeJoint *joint_in(const Step *step, const BatchItems *items, unsigned lane) {
    return &step->world->dynamics.awake_joints.items[items->items[lane]];
}

static inline void foresee(const Step *step, const AwakeJoint *awake) {
    prefetch_bytes(joint_at(step->world, awake->id), offsetof(Joint, def));
    if (awake->sims[0] == NO_INDEX) return;
    prefetch(&step->poses.items[awake->sims[0]]);
    prefetch(&step->poses.items[awake->sims[1]]);
}

static void prepare_lane(const Step *step, const Region *region, JointBatch *batch, unsigned lane,
                         const AwakeJoint *awake) {
    const Joint *joint = joint_at(step->world, awake->id);
    bool has_wall = awake->sims[0] == NO_INDEX;
    JointEnd a = has_wall ? joint_end(step->world, joint, 0)
                          : awake_end(step, awake->sims[0], joint->anchors[0]);
    JointEnd b = has_wall ? joint_end(step->world, joint, 1)
                          : awake_end(step, awake->sims[1], joint->anchors[1]);
    /* The graph gives a dynamic body first, whichever end of the joint that is. */
    if (is_awake_sim(step, b.sim)) {
        uint32_t first = batch->b[lane];
        batch->b[lane] = batch->a[lane];
        batch->a[lane] = first;
    }
    const SlotMass *mass_a = &step->masses.items[batch->a[lane] / 4];
    const SlotMass *mass_b = &step->masses.items[batch->b[lane] / 4];
    batch->inverse_mass_a[lane] = mass_a->inverse_mass;
    batch->inverse_mass_b[lane] = mass_b->inverse_mass;
    batch->inverse_inertia_a[lane] = mass_a->inverse_inertia;
    batch->inverse_inertia_b[lane] = mass_b->inverse_inertia;
    set_pair(batch->anchor_a, lane, a.arm);
    set_pair(batch->anchor_b, lane, b.arm);
    set_pair(batch->apart, lane, vec2_sub(b.point, a.point));
    if (batch->family == FAMILY_LINE)
        set_pair(batch->axis, lane, vec2_turned(joint->axis, a.rotation));
    batch->angle[lane] = (float)(b.angle - a.angle - joint->reference);
    add_rows(batch, lane, joint, region);
}

bool joints_prepare(const Step *step, const Region *region) {
    Constraints *constraints = region->constraints;
    const ConstraintGraph *graph = &constraints->joint_graph;
    if (!array_reserve(&constraints->pool, &constraints->joints, graph->batches.count))
        return false;
    uint8_t family = 0;
    for (uint32_t i = 0; i < graph->batches.count; i++) {
        const BatchItems *items = &graph->batches.items[i];
        JointBatch *batch = memset(&constraints->joints.items[i], 0, sizeof *batch);
        while (i >= graph->firsts[family + 1]) family++;
        batch->family = family;
        memcpy(batch->a, items->a, sizeof batch->a);
        memcpy(batch->b, items->b, sizeof batch->b);
        simd_store(batch->lower, simd_all(family == FAMILY_DISTANCE ? 0 : -NO_LIMIT));
        simd_store(batch->upper, simd_all(NO_LIMIT));
        for (unsigned lane = 0; lane < items->count; lane++) {
            if (i + 1 < graph->batches.count) foresee(step, joint_in(step, items + 1, lane));
            prepare_lane(step, region, batch, lane, joint_in(step, items, lane));
        }
    }
    return true;
}

void joints_store(const Step *step, Region *region) {
    const Constraints *constraints = region->constraints;
    const ConstraintGraph *graph = &constraints->joint_graph;
    float per_substep = 1 / region->substep;
    for (uint32_t i = 0; i < graph->batches.count; i++) {
        const BatchItems *items = &graph->batches.items[i];
        const JointBatch *batch = &constraints->joints.items[i];
        for (unsigned lane = 0; lane < items->count; lane++) {
            if (i + 2 < graph->batches.count)
                prefetch(joint_at(step->world, joint_in(step, items + 2, lane)->id));
            Joint *joint = joint_at(step->world, joint_in(step, items, lane)->id);
            for (int row = 0; row < ROW_COUNT; row++)
                joint->forces[row] = batch->impulses[row][lane] * per_substep;
            Vec2 total = {batch->total[0][lane], batch->total[1][lane]};
            region->has_broken_joint |= joint_set_force(joint, vec2_length(total) * step->rate);
            float load = joint->force * (batch->inverse_mass_a[lane] + batch->inverse_mass_b[lane]);
            note_joint_on(&step->notes.items[batch->a[lane] / 4], load);
            note_joint_on(&step->notes.items[batch->b[lane] / 4], load);
        }
    }
    linkages_store(step, region);
}
