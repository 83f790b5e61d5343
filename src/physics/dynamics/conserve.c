/* Holds each island to the laws of conservation, which the solver keeps only roughly.
 *
 * Energy. The springs that part overlapping bodies give them speed, and in a cluster one relaxing
 * pass does not take all of it back: a little is left in an ordinary knock, and enough to explode
 * in a heap that is made on one spot. So an island that has gained energy has its members slowed
 * towards their common motion, which keeps its momentum. An island with joints is left alone, since
 * motors and springs may rightly add energy, and slowing one end of a joint would tear it.
 *
 * Angular momentum. A contact keeps its arms for a whole step, while its bodies move. What that
 * changes is given back to an island that nothing outside acts on. */
#include "physics/dynamics/pipeline.h"

/* Gains below this share of the kinetic energy are rounding. */
#define ROUNDING 2e-7
/* Nor does a gain count that would lift the bodies by less than this many pixels. */
#define NEGLIGIBLE_LIFT 0.02
/* The speed that being crushed may give a body, beyond that of the crusher. */
#define SQUIRT_SPEED 60

/* The totals of the bodies that were pressed. Energies are doubled. */
typedef struct Totals {
    Vec2 momentum;
    double mass;
    double allowed; /* What they began with, and the work of gravity and of forces. */
    double held;    /* What they end with. */
    double stored;  /* In their contacts' springs. */
    float drive;
    unsigned flags;
    bool is_free; /* All of them rotate, and only one gravity acts on them. */
} Totals;

/* How those bodies turn as a whole, about their centre of mass. */
typedef struct Rotation {
    Vec2 origin, centre; /* The centre is from the origin. */
    double orbital_inertia, inertia, momentum;
} Rotation;

/* One of those bodies. */
typedef struct Member {
    const BodySim *sim;
    Motion *velocity;
    const Motion *moved;
} Member;

static inline bool find_member(const Step *step, uint32_t slot, Member *member) {
    *member = (Member){&step->sims.items[step->sims_of.items[slot]], &step->velocities.items[slot],
                       &step->positions.items[slot]};
    return step->notes.items[slot].flags & SLOT_PRESSED;
}

#define EACH_MEMBER(step, island, member)                                                          \
    for (uint32_t slot = (island)->first_slot; slot < (island)->first_slot + (island)->body_count; \
         slot++)                                                                                   \
        if (find_member(step, slot, &(member)))

static inline Vec2 motion_vec2(const Motion *motion) {
    return (Vec2){motion->x, motion->y};
}

static inline double inertia_of(const BodySim *sim) {
    return sim->inverse_inertia > 0 ? 1 / sim->inverse_inertia : 0;
}

/* Makes the flight of the bodies that nothing holds exact: a velocity that lags is brought up to
 * the end of the step, and a jointed body, whose velocity does not, has come half a substep too
 * far. Returns the flags of all the bodies. */
static unsigned end_velocities(const Step *step, const Island *island, float substep) {
    unsigned flags = 0;
    for (uint32_t slot = island->first_slot; slot < island->first_slot + island->body_count;
         slot++) {
        unsigned own = step->notes.items[slot].flags;
        flags |= own;
        if (island->acceleration == 0 && !island->turns) continue;
        if ((own & (SLOT_PRESSED | SLOT_SUPPORTED)) != SLOT_PRESSED) continue;
        const BodySim *sim = &step->sims.items[step->sims_of.items[slot]];
        Motion *motion =
            sim->is_jointed ? &step->positions.items[slot] : &step->velocities.items[slot];
        float time = sim->is_jointed ? substep * (float)step->dt / -2 : substep / 2;
        motion->x += sim->acceleration[0] * time;
        motion->y += sim->acceleration[1] * time;
        motion->angle += sim->angular_acceleration * time;
    }
    return flags;
}

/* `pull` is the acceleration that all are to have if they are to be free. */
static Totals add_up(const Step *step, const Island *island, unsigned flags, const float *pull) {
    Totals totals = {.flags = flags, .is_free = island->turns && !(flags & SLOT_ANCHORED)};
    Member member;
    EACH_MEMBER(step, island, member) {
        const BodySim *sim = member.sim;
        double mass = 1 / sim->inverse_mass, inertia = inertia_of(sim);
        double spin = member.velocity->angle, first_spin = sim->spin;
        Vec2 before = vec2_of(sim->velocity), after = motion_vec2(member.velocity);
        double work = vec2_dot(vec2_of(sim->acceleration), motion_vec2(member.moved));
        totals.mass += mass;
        totals.momentum = vec2_add(totals.momentum, vec2_scale(after, mass));
        totals.allowed += mass * (vec2_dot(before, before) + 2 * work) +
                          inertia * (first_spin * first_spin +
                                     2.0 * sim->angular_acceleration * member.moved->angle);
        totals.held += mass * vec2_dot(after, after) + inertia * spin * spin;
        totals.stored += step->notes.items[slot].stored;
        totals.drive = larger(totals.drive, step->notes.items[slot].drive);
        totals.is_free &= (inertia > 0) & (sim->angular_acceleration == 0) &
                          (sim->acceleration[0] == pull[0]) & (sim->acceleration[1] == pull[1]);
    }
    return totals;
}

static inline Vec2 start_of(const Step *step, const Rotation *rotation, const Member *member) {
    return vec2_sub(proxy_centre(&step->proxies.items[member->sim->shape]), rotation->origin);
}

/* From the centre of mass of them all, at the end of the step. */
static inline Vec2 arm_of(const Step *step, const Rotation *rotation, const Member *member) {
    return vec2_sub(vec2_add(start_of(step, rotation, member), motion_vec2(member->moved)),
                    rotation->centre);
}

/* Adds to the members' velocities, and not to their spins: a ball without friction must keep its
 * own. Also corrects the energy that they hold. */
static Rotation restore_angular_momentum(const Step *step, const Island *island, Totals *totals) {
    const BodySim *first = &step->sims.items[step->sims_of.items[island->first_slot]];
    Rotation rotation = {.origin = proxy_centre(&step->proxies.items[first->shape])};
    Vec2 first_moment = {0, 0}, first_momentum = {0, 0}, moment = {0, 0};
    double before = 0, orbital = 0, spinning = 0;
    Member member;
    EACH_MEMBER(step, island, member) {
        double mass = 1 / member.sim->inverse_mass, inertia = inertia_of(member.sim);
        Vec2 start = start_of(step, &rotation, &member), velocity = vec2_of(member.sim->velocity);
        Vec2 end = vec2_add(start, motion_vec2(member.moved));
        first_moment = vec2_add(first_moment, vec2_scale(start, mass));
        first_momentum = vec2_add(first_momentum, vec2_scale(velocity, mass));
        moment = vec2_add(moment, vec2_scale(end, mass));
        before += mass * vec2_cross(start, velocity) + inertia * member.sim->spin;
        orbital += mass * vec2_cross(end, motion_vec2(member.velocity));
        spinning += inertia * member.velocity->angle;
        rotation.orbital_inertia += mass * vec2_dot(end, end);
        rotation.inertia += inertia;
    }
    rotation.centre = vec2_scale(moment, 1 / totals->mass);
    rotation.orbital_inertia -= vec2_dot(moment, rotation.centre);
    orbital -= vec2_cross(rotation.centre, totals->momentum);
    rotation.momentum = orbital + spinning;
    /* Bodies that are almost on one spot could take it only as a great speed. */
    bool is_spread = rotation.orbital_inertia > rotation.inertia / 16;
    rotation.inertia += rotation.orbital_inertia;
    if (!is_spread) return rotation;

    before -= vec2_cross(first_moment, first_momentum) / totals->mass;
    double spin = (before - rotation.momentum) / rotation.orbital_inertia;
    EACH_MEMBER(step, island, member) {
        Vec2 arm = arm_of(step, &rotation, &member);
        member.velocity->x -= (float)(spin * arm.y);
        member.velocity->y += (float)(spin * arm.x);
    }
    totals->held += spin * (2 * orbital + spin * rotation.orbital_inertia);
    rotation.momentum = before;
    return rotation;
}

static void limit_energy(const Step *step, const Island *island, const Totals *totals,
                         const Rotation *rotation) {
    /* A pile that has landed hard must be able to spring back, or friction locks it squashed. */
    bool is_anchored = totals->flags & SLOT_ANCHORED;
    bool is_pile = is_anchored && island->acceleration > 0 && !(totals->flags & SLOT_CRUSHED);
    double owned = greater(totals->allowed + (is_pile ? totals->stored : 0), 0);
    /* A bounce off a moving surface adds at most twice that surface's speed. */
    double allowed = sqrt(owned) + 2 * totals->drive * sqrt(totals->mass);
    double excess = totals->held - allowed * allowed;
    double lift = 2 * totals->mass * island->acceleration * NEGLIGIBLE_LIFT;
    if (excess <= totals->held * ROUNDING + (totals->flags & SLOT_CRUSHED ? 0 : lift)) return;
    Vec2 common = vec2_scale(totals->momentum, is_anchored ? 0 : 1 / totals->mass);
    double own = totals->held - totals->mass * vec2_dot(common, common);
    double spin = totals->is_free ? rotation->momentum / rotation->inertia : 0;
    /* Parting from deep inside each other can leave more in that turn than there was in all. */
    if (own - rotation->inertia * spin * spin < excess) spin = 0;
    own -= rotation->inertia * spin * spin;
    double scale = own > excess ? sqrt(1 - excess / own) : 0;
    Member member;
    EACH_MEMBER(step, island, member) {
        Vec2 arm = spin != 0 ? arm_of(step, rotation, &member) : (Vec2){0, 0};
        Vec2 shared = vec2_add(common, (Vec2){-spin * arm.y, spin * arm.x});
        member.velocity->x = (float)(shared.x + (member.velocity->x - shared.x) * scale);
        member.velocity->y = (float)(shared.y + (member.velocity->y - shared.y) * scale);
        member.velocity->angle = (float)(spin + (member.velocity->angle - spin) * scale);
    }
}

/* Limits the speed of a body that is squeezed between two surfaces. A wedge can multiply a speed
 * without bound. */
static void limit_squirt(const Step *step, const Island *island, const Totals *totals) {
    Member member;
    EACH_MEMBER(step, island, member) {
        const Proxy *proxy = &step->proxies.items[member.sim->shape];
        double most =
            greater(vec2_length(vec2_of(member.sim->velocity)) + island->acceleration * step->dt,
                    2 * totals->drive + SQUIRT_SPEED);
        double speed = vec2_length(motion_vec2(member.velocity));
        if (speed > most) {
            member.velocity->x *= (float)(most / speed);
            member.velocity->y *= (float)(most / speed);
        }
        most = greater(fabsf(member.sim->spin), most / (proxy->reach + proxy->radius));
        member.velocity->angle = (float)clamp(member.velocity->angle, -most, most);
    }
}

/* A large island is added up a strip at a time, so that threads can share the work. */
typedef struct Tally {
    const Step *step;
    const Island *island;
    float substep;
    Totals of_strips[STRIP_LIMIT];
} Tally;

static void tally_strip(void *context, uint32_t strip, int worker) {
    (void)worker;
    Tally *tally = context;
    const Step *step = tally->step;
    const Region *region = &step->regions.items[tally->island->region + strip];
    Island part = *tally->island;
    part.first_slot = region->first_slot;
    part.body_count = region->body_count;
    unsigned flags = end_velocities(step, &part, tally->substep);
    const float *pull = step->masses.items[tally->island->first_slot].acceleration;
    tally->of_strips[strip] = part.has_joints ? (Totals){0} : add_up(step, &part, flags, pull);
}

static Totals tally_strips(const Step *step, const Island *island, float substep) {
    Tally tally = {step, island, .substep = substep};
    uint32_t count = strip_count(step, island->region);
    workers_run(tally_strip, &tally, count, step->is_shared);
    Totals sum = tally.of_strips[0];
    for (const Totals *more = tally.of_strips + 1; more < tally.of_strips + count; more++) {
        sum.momentum = vec2_add(sum.momentum, more->momentum);
        sum.mass += more->mass;
        sum.allowed += more->allowed;
        sum.held += more->held;
        sum.stored += more->stored;
        sum.drive = larger(sum.drive, more->drive);
        sum.flags |= more->flags;
        sum.is_free &= more->is_free;
    }
    return sum;
}

static bool needs_holding(const Island *island, unsigned flags) {
    bool may_be_free = island->turns && (flags & (SLOT_PRESSED | SLOT_ANCHORED)) == SLOT_PRESSED;
    /* Bounces alone make no energy. */
    return !island->has_joints && (flags & SLOT_PUSHED || may_be_free);
}

void island_conserve(const Step *step, const Island *island, float substep) {
    Totals totals;
    if (island->is_cut) {
        totals = tally_strips(step, island, substep);
        if (!needs_holding(island, totals.flags)) return;
    } else {
        unsigned flags = end_velocities(step, island, substep);
        if (!needs_holding(island, flags)) return;
        totals = add_up(step, island, flags, step->masses.items[island->first_slot].acceleration);
    }
    Rotation rotation = {0};
    if (totals.is_free) rotation = restore_angular_momentum(step, island, &totals);
    limit_energy(step, island, &totals, &rotation);
    if (totals.flags & SLOT_CRUSHED) limit_squirt(step, island, &totals);
}
