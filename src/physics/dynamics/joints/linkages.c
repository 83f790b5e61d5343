#include "physics/dynamics/joints/linkages.h"

#include "physics/dynamics/joints/ends.h"

/* Adds that the error grows by `along` for each pixel that a body moves, and by `turning` for each
 * radian that it turns. */
static void add_term(const Step *step, Linkage *linkage, uint32_t sim, Vec2 along, double turning) {
    if (sim == NO_SIM) return;
    if (!is_awake_sim(step, sim)) {
        const BodySim *wall = &step->sims.items[sim];
        linkage->wall_speed +=
            (float)(vec2_dot(along, vec2_of(wall->velocity)) + turning * wall->spin);
        return;
    }
    uint32_t slot = step->slots_of.items[sim];
    int i = 0;
    while (i < linkage->term_count && linkage->terms[i].slot != slot) i++;
    if (i == linkage->term_count) linkage->terms[linkage->term_count++].slot = slot;
    linkage->terms[i].x += (float)along.x;
    linkage->terms[i].y += (float)along.y;
    linkage->terms[i].angle += (float)turning;
}

/* Adds `factor` times the coordinate of a hinge or slider. Returns that product. */
static double add_coordinate(const Step *step, Linkage *linkage, JointId id, double factor) {
    const Joint *joint = joint_at(step->world, id);
    JointEnd a = joint_end(step->world, joint, 0), b = joint_end(step->world, joint, 1);
    if (joint->kind == JOINT_HINGE) {
        add_term(step, linkage, a.sim, (Vec2){0, 0}, -factor);
        add_term(step, linkage, b.sim, (Vec2){0, 0}, factor);
        return factor * (b.angle - a.angle - joint->reference);
    }
    Vec2 axis = vec2_scale(vec2_turned(joint->axis, a.rotation), factor);
    Vec2 apart = vec2_sub(b.point, a.point);
    add_term(step, linkage, a.sim, vec2_scale(axis, -1), -vec2_cross(vec2_add(a.arm, apart), axis));
    add_term(step, linkage, b.sim, axis, vec2_cross(b.arm, axis));
    return vec2_dot(apart, axis);
}

/* Adds `factor` times the length of one of a pulley's ropes. Returns that product. */
static double add_rope(const Step *step, Linkage *linkage, JointEnd end, Vec2 ground,
                       double factor) {
    Vec2 rope = vec2_sub(end.point, ground), halfway = rope, arm = end.arm;
    if (end.sim != NO_SIM) {
        const BodySim *sim = &step->sims.items[end.sim];
        arm = vec2_turned(arm, rotation_at(sim->spin * step->dt / 2));
        halfway = vec2_add(vec2_add(rope, vec2_sub(arm, end.arm)),
                           vec2_scale(vec2_of(sim->velocity), step->dt / 2));
    }
    Vec2 along = vec2_scale(halfway, factor / greater(vec2_length(halfway), SMALLEST_SIZE));
    add_term(step, linkage, end.sim, along, vec2_cross(arm, along));
    return factor * vec2_length(rope);
}

bool linkage_prepare(const Step *step, const Region *region, JointId id) {
    const Joint *joint = joint_at(step->world, id);
    const JointDef *def = &joint->def;
    Linkage linkage = {.impulse = joint->forces[0] * region->substep, .joint = id};
    if (joint->kind == JOINT_GEAR) {
        double first = add_coordinate(step, &linkage, def->joint_a, 1);
        double second = add_coordinate(step, &linkage, def->joint_b, def->ratio);
        linkage.error = (float)(first + second - joint->reference);
        linkage.least = -INFINITY;
    } else {
        /* The error is the rope that is left over. */
        int of_a = joint->bodies[0] == NO_BODY;
        double first =
            add_rope(step, &linkage, joint_end(step->world, joint, of_a), def->ground_a, -1);
        double second = add_rope(step, &linkage, joint_end(step->world, joint, !of_a),
                                 def->ground_b, -def->ratio);
        linkage.error = (float)(def->length + first + second);
    }
    double response = 0;
    for (int i = 0; i < linkage.term_count; i++) {
        const SlotMass *mass = &step->masses.items[linkage.terms[i].slot];
        Vec2 along = {linkage.terms[i].x, linkage.terms[i].y};
        double turning = linkage.terms[i].angle;
        response +=
            mass->inverse_mass * vec2_dot(along, along) + mass->inverse_inertia * turning * turning;
    }
    linkage.mass = response > 1e-30 ? (float)(1 / response) : 0;
    return array_push(&region->constraints->pool, &region->constraints->linkages, linkage);
}

static float along_row(const Linkage *linkage, const Motion *motions) {
    float sum = 0;
    for (int i = 0; i < linkage->term_count; i++) {
        const Motion *motion = &motions[linkage->terms[i].slot];
        sum += linkage->terms[i].x * motion->x + linkage->terms[i].y * motion->y +
               linkage->terms[i].angle * motion->angle;
    }
    return sum;
}

static void apply(const Step *step, const Linkage *linkage, float impulse) {
    for (int i = 0; i < linkage->term_count; i++) {
        const SlotMass *mass = &step->masses.items[linkage->terms[i].slot];
        Motion *velocity = &step->velocities.items[linkage->terms[i].slot];
        velocity->x += mass->inverse_mass * linkage->terms[i].x * impulse;
        velocity->y += mass->inverse_mass * linkage->terms[i].y * impulse;
        velocity->angle += mass->inverse_inertia * linkage->terms[i].angle * impulse;
    }
}

static void solve(const Step *step, const Region *region, Linkage *linkage) {
    float error = linkage->error + along_row(linkage, step->positions.items);
    float speed = linkage->wall_speed + along_row(linkage, step->velocities.items);
    bool is_slack = linkage->least == 0 && error > 0;
    float bias = is_slack ? error / region->substep
                          : (float)clamp(error * region->soft.rate, -JOINT_CORRECTION_SPEED,
                                         JOINT_CORRECTION_SPEED);
    float impulse = larger(linkage->impulse - linkage->mass * (speed + bias), linkage->least) *
                    (is_slack ? 1 : region->soft.scale);
    apply(step, linkage, impulse - linkage->impulse);
    linkage->impulse = impulse;
    linkage->total += impulse;
    linkage->error += linkage->wall_speed * region->substep;
}

void linkages_solve(const Step *step, const Region *region, bool warm_start_only) {
    for (uint32_t i = 0; i < region->constraints->linkages.count; i++) {
        Linkage *linkage = &region->constraints->linkages.items[i];
        if (warm_start_only) {
            apply(step, linkage, linkage->impulse);
        } else {
            solve(step, region, linkage);
        }
    }
}

void linkages_store(const Step *step, Region *region) {
    for (uint32_t i = 0; i < region->constraints->linkages.count; i++) {
        const Linkage *linkage = &region->constraints->linkages.items[i];
        Joint *joint = joint_at(step->world, linkage->joint);
        joint->forces[0] = linkage->impulse / region->substep;
        region->has_broken_joint |= joint_set_force(joint, fabsf(linkage->total) * step->rate);
        float load = linkage->mass > 0 ? joint->force / linkage->mass : 0;
        for (int term = 0; term < linkage->term_count; term++)
            note_joint_on(&step->notes.items[linkage->terms[term].slot], load);
    }
}
