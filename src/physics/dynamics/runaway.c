#include "physics/dynamics/runaway.h"

#include "physics/dynamics/joints/ends.h"

/* An island has run away if its mean speed is this many times what can be explained. */
#define RUNAWAY 8
/* The radians a second to allow for a spring that is as stiff as it can be. */
#define STIFFEST_SPRING 1000

static bool holds(const Step *step, const Island *island, Link link) {
    return &step->islands.items[step->roots.items[link.a]] == island;
}

/* About the greatest speed that a joint can give its bodies. */
static double drive_of(const Step *step, const Joint *joint) {
    if (joint->kind == JOINT_GEAR) return 0;
    const JointDef *def = &joint->def;
    JointEnd ends[2];
    double reach = 1, drive = 0;
    for (int side = 0; side < 2; side++) {
        ends[side] = joint_end(step->world, joint, side);
        if (ends[side].sim == NO_SIM) continue;
        const BodySim *sim = &step->sims.items[ends[side].sim];
        double arm = vec2_length(ends[side].arm) + body_at(step->world, joint->bodies[side])->reach;
        reach = greater(reach, arm);
        if (!is_awake_sim(step, ends[side].sim))
            drive += 2 * (vec2_length(vec2_of(sim->velocity)) + fabsf(sim->spin) * arm);
    }
    if (def->max_force > 0) drive += fabs(def->motor_speed) * reach;
    if (!(joint->settings.traits & TRAIT_UNHURRIED) ||
        (def->kind == JOINT_SLIDER && def->hertz == 0))
        return drive;
    double stretch = fabs(vec2_distance(ends[0].point, ends[1].point) -
                          (def->kind == JOINT_SPRING ? def->length : 0));
    return drive + stretch * (def->hertz > 0 ? 2 * PI * def->hertz : STIFFEST_SPRING);
}

static bool is_explained(const Step *step, const Island *island) {
    const World *world = step->world;
    double drive = JOINT_CORRECTION_SPEED, mass = 0, before = 0, after = 0;
    for (uint32_t i = 0; i < world->dynamics.awake_joints.count; i++) {
        if (holds(step, island, step->joint_links.items[i]))
            drive = greater(
                drive, drive_of(step, joint_at(world, world->dynamics.awake_joints.items[i].id)));
    }
    for (uint32_t slot = island->first_slot; slot < island->first_slot + island->body_count;
         slot++) {
        const BodySim *sim = &step->sims.items[step->sims_of.items[slot]];
        const Motion *now = &step->velocities.items[slot];
        double own = 1.0 / sim->inverse_mass;
        double inertia = sim->inverse_inertia > 0 ? 1.0 / sim->inverse_inertia : 0;
        double speed = vec2_length(vec2_of(sim->velocity)) +
                       vec2_length(vec2_of(sim->acceleration)) * step->dt;
        double spin = fabsf(sim->spin) + fabsf(sim->angular_acceleration) * step->dt;
        mass += own;
        before += own * speed * speed + inertia * spin * spin;
        after += own * ((double)now->x * now->x + (double)now->y * now->y) +
                 inertia * now->angle * now->angle;
        drive = greater(drive, 2 * step->notes.items[slot].drive);
    }
    return sqrt(after / mass) <= RUNAWAY * (sqrt(before / mass) + drive);
}

static void forget_forces(const Step *step, const Island *island) {
    const World *world = step->world;
    for (uint32_t i = 0; i < world->dynamics.awake_joints.count; i++) {
        if (holds(step, island, step->joint_links.items[i]))
            joint_set_force(joint_at(world, world->dynamics.awake_joints.items[i].id), NAN);
    }
    for (uint32_t i = 0; i < step->active.count; i++) {
        uint32_t index = step->active.items[i];
        Contact *contact = &world->dynamics.contacts.items[index];
        if (!holds(step, island, step->links.items[index])) continue;
        *contact = (Contact){contact->a, contact->b, .touching = contact->touching,
                             .with_wall = contact->with_wall};
        /* Nothing has moved, so nothing has begun or ceased to touch. */
        step->states.items[index] &= (uint8_t) ~(LINK_PRESSED | LINK_HOLDS);
        step->states.items[index] |= contact->touching ? LINK_HOLDS : 0;
    }
}

void island_stop_runaway(const Step *step, const Island *island) {
    uint32_t first = island->first_slot, end = first + island->body_count;
    const float fast = RUNAWAY * JOINT_CORRECTION_SPEED / 2;
    I32x4 is_slow = {-1, -1, -1, -1};
    for (uint32_t slot = first; slot < end; slot++) {
        F32x4 velocity = f32x4_load(&step->velocities.items[slot].x);
        is_slow &= velocity * velocity < fast * fast;
    }
    if ((f32x4_bits(is_slow) & 7) == 7 || is_explained(step, island)) return;
    forget_forces(step, island);
    for (uint32_t slot = first; slot < end; slot++) {
        const BodySim *sim = &step->sims.items[step->sims_of.items[slot]];
        step->velocities.items[slot] =
            (Motion){sim->velocity[0] / 2, sim->velocity[1] / 2, sim->spin / 2, 0};
        step->positions.items[slot] = (Motion){0};
    }
}
