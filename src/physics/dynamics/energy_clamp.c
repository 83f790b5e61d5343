/* Takes back energy that a step made from nothing.
 *
 * The springs that part overlapping bodies give them speed, and in a cluster one relaxing pass does
 * not remove it all: a little is left in an ordinary knock, and enough to explode in a heap made on
 * one spot. So each group of bodies in contact has its books balanced, by slowing its members
 * towards their common velocity, which keeps its momentum; or if they all rotate, towards turning
 * as one, which keeps its angular momentum too. */
#include "physics/dynamics/pipeline.h"

#include <string.h>

/* Gains below this share of the kinetic energy are rounding. */
#define ROUNDING 1e-6
/* Nor is a gain worth tracing that would lift the bodies by less than this many pixels. */
#define NEGLIGIBLE_LIFT 0.02
/* The speed that being crushed may give a body, beyond that of the crusher. */
#define SQUIRT_SPEED 60

static void account_enter(const World *world, const BodySim *sim, EnergyBudget *account) {
    const Body *body = body_at(world, sim->id);
    Vec2 gravity = body_gravity(world, body), after = body->def.velocity;
    Vec2 before = sim_velocity(world, sim);
    double mass = body->def.mass;
    account->mass += mass;
    account->momentum = vec2_add(account->momentum, vec2_scale(after, mass));
    account->allowed += mass * (vec2_dot(before, before) + 2 * vec2_dot(gravity, body->motion));
    account->held += mass * vec2_dot(after, after);
    if (!(sim->traits & SIM_ROTATES)) return;
    const Geometry *geometry = body_geometry(body);
    account->allowed +=
        mass * geometry->mass_data.unit_inertia * geometry->first_spin * geometry->first_spin;
    account->held +=
        mass * geometry->mass_data.unit_inertia * geometry->extras.spin * geometry->extras.spin;
}

static void enter_contact(const World *world, const Batch *batch, unsigned lane) {
    const Step *step = world->step;
    uint32_t a = batch->a[lane] / 4, b = batch->b[lane] / 4;
    if (step->groups.items[a] == NO_INDEX) return;
    EnergyBudget *account = &step->accounts.items[step->groups.items[a]];
    const BodySim *sim = &step->sims.items[step->slots.items[a].sim];
    double overlap = -batch->gap[lane];
    bool crushed = overlap > sim_min_extent(world, sim) * CRUSHED;
    if (!crushed && overlap > 0) {
        double force = batch->normal_impulse[lane] * batch->share_a[lane] /
                       (sim->inverse_mass * step->substep);
        account->stored += force * overlap;
    }
    if (step->slots.items[b].sim != NO_INDEX) return;
    Vec2 velocity = {step->motions.items[b].vx, step->motions.items[b].vy};
    double rim =
        world->geometry_count ? fabsf(step->spins.items[b].spin) * step->spins.items[b].reach : 0;
    account->anchored = true;
    account->crushed |= crushed;
    account->drive = (float)greater(account->drive, vec2_length(velocity) + rim);
}

static Vec2 place_in(const GroupRotation *whirl, const Body *body) {
    return vec2_add(vec2_sub(body->def.position, whirl->origin), body_geometry(body)->centre);
}

static void whirl_enter(GroupRotation *whirl, const Body *body) {
    if (whirl->members++ == 0) whirl->origin = body->def.position;
    if (!body->def.rotates) return;
    const Geometry *geometry = body_geometry(body);
    Vec2 place = place_in(whirl, body);
    double mass = body->def.mass, unit_inertia = geometry->mass_data.unit_inertia;
    whirl->rotating++;
    whirl->moment = vec2_add(whirl->moment, vec2_scale(place, mass));
    whirl->inertia += mass * (vec2_dot(place, place) + unit_inertia);
    whirl->momentum +=
        mass * (vec2_cross(place, body->def.velocity) + unit_inertia * geometry->extras.spin);
}

/* `whirl` may be NULL. */
static void settle_account(const World *world, const EnergyBudget *account,
                           const GroupRotation *whirl, Body *body) {
    /* A pile that has landed hard must be able to spring back, or friction locks it squashed. */
    bool is_pile = account->anchored && !vec2_is_zero(world->def.gravity);
    double owned = greater(account->allowed + (is_pile ? account->stored : 0), 0);
    /* A bounce off a moving surface adds at most twice that surface's speed. */
    double allowed = sqrt(owned) + 2 * account->drive * sqrt(account->mass);
    double excess = account->held - allowed * allowed;
    if (excess <= account->held * ROUNDING) return;
    Vec2 common = vec2_scale(account->momentum, account->anchored ? 0 : 1 / account->mass);
    double own = account->held - account->mass * vec2_dot(common, common), spin = 0;
    if (whirl && !account->anchored && whirl->rotating == whirl->members) {
        Vec2 centre = vec2_scale(whirl->moment, 1 / account->mass);
        Vec2 arm = vec2_sub(place_in(whirl, body), centre);
        double inertia = whirl->inertia - vec2_dot(whirl->moment, centre);
        if (inertia > 0) spin = (whirl->momentum - vec2_cross(centre, account->momentum)) / inertia;
        /* Parting from deep inside each other can leave more in that turn than there was in all. */
        if (own - inertia * spin * spin < excess) spin = 0;
        own -= inertia * spin * spin;
        common = vec2_add(common, (Vec2){-spin * arm.y, spin * arm.x});
    }
    double scale = own > excess ? sqrt(1 - excess / own) : 0;
    body->def.velocity = vec2_add(common, vec2_scale(vec2_sub(body->def.velocity, common), scale));
    if (!body->def.rotates) return;
    double *own_spin = &body_geometry(body)->extras.spin;
    *own_spin = spin + (*own_spin - spin) * scale;
}

/* Limits the speed of a body that is squeezed between two surfaces. */
static void limit_squirt(const World *world, const EnergyBudget *account, const BodySim *sim) {
    Vec2 *velocity = &body_at(world, sim->id)->def.velocity;
    double most = greater(vec2_length(sim_velocity(world, sim)), 2 * account->drive + SQUIRT_SPEED);
    if (vec2_length(*velocity) > most)
        *velocity = vec2_scale(*velocity, most / vec2_length(*velocity));
    if (!(sim->traits & SIM_ROTATES)) return;
    Geometry *geometry = body_geometry(body_at(world, sim->id));
    most = greater(fabs(geometry->first_spin), most / geometry->mass_data.reach);
    geometry->extras.spin = clamp(geometry->extras.spin, -most, most);
}

/* Leaves in `groups` the index of each slot's account, or NO_INDEX if its group has only bounced,
 * which makes no energy. False if there is no memory. */
static bool open_accounts(World *world) {
    Step *step = world->step;
    if (!array_reserve(&world->pool, &step->groups, step->slots.count)) return false;
    uint32_t *groups = step->groups.items;
    for (uint32_t i = 0; i < step->slots.count; i++) groups[i] = i;
    batches_join_groups(step, groups, true);
    Slot *slots = step->slots.items;
    for (uint32_t i = 1; i < step->slots.count; i++) {
        if (slots[i].sprung) slots[find_group(groups, i)].sprung = true;
    }
    step->accounts.count = 0;
    /* A slot is only ever joined to an earlier one, which by now holds its account. */
    for (uint32_t i = 0; i < step->slots.count; i++) {
        bool heads = groups[i] == i, opens = heads & slots[i].sprung & (slots[i].sim != NO_INDEX);
        if (opens && !array_push(&world->pool, &step->accounts, (EnergyBudget){0})) return false;
        groups[i] = opens ? step->accounts.count - 1 : groups[groups[i]] | -(uint32_t)heads;
    }
    return true;
}

void energy_clamp(World *world) {
    Step *step = world->step;
    EnergyBudget total = step->total;
    double lift = 2 * total.mass * vec2_extent(world->def.gravity) * NEGLIGIBLE_LIFT;
    if (total.held - total.allowed <= total.held * ROUNDING + lift && !step->any_deep) return;
    if (!open_accounts(world)) return;
    uint32_t whirl_count = world->geometry_count ? step->accounts.count : 0;
    if (!array_reserve(&world->pool, &step->whirls, whirl_count)) return;
    GroupRotation *whirls =
        whirl_count ? memset(step->whirls.items, 0, whirl_count * sizeof(GroupRotation)) : NULL;
    const uint32_t *groups = step->groups.items;
    for (uint32_t i = 0; i < step->batches.count; i++) {
        for (unsigned lanes = batch_pressed_lanes(step, i); lanes; lanes &= lanes - 1) {
            enter_contact(world, &step->batches.items[i], (unsigned)__builtin_ctz(lanes));
        }
    }
    for (uint32_t i = 0; i < step->slots.count; i++) {
        if (groups[i] == NO_INDEX) continue;
        const BodySim *sim = &step->sims.items[step->slots.items[i].sim];
        account_enter(world, sim, &step->accounts.items[groups[i]]);
        if (whirls) whirl_enter(&whirls[groups[i]], body_at(world, sim->id));
    }
    for (uint32_t i = 0; i < step->slots.count; i++) {
        if (groups[i] == NO_INDEX) continue;
        const BodySim *sim = &step->sims.items[step->slots.items[i].sim];
        const EnergyBudget *account = &step->accounts.items[groups[i]];
        settle_account(world, account, whirls ? &whirls[groups[i]] : NULL, body_at(world, sim->id));
        if (account->crushed) limit_squirt(world, account, sim);
    }
}
