/* The solver's passes over batches of contacts.
 *
 * Each is written once, with `turns` as a constant. Where it is false no body can turn, a contact
 * has one point, and the compiler drops the rest. Two points are solved together and exactly, so a
 * box that lands flat stays flat. */
#pragma once

#include "physics/dynamics/kernels/batches.h"

/* A bounce looks this many substeps ahead. With just one, rounding could leave a contact that
 * closes at the very end of a substep to the springs, which would not bounce it. */
#define FORESIGHT 1.01F

/* The velocities, or the displacements, of the bodies of a batch. */
typedef struct BodyPair {
    SimdRecords a, b;
} BodyPair;

/* A batch, with the parts that it has. */
typedef struct Contacts {
    ContactBatch *batch;
    ArmBatch *arms;
    ImpactBatch *impact;
    bool turns;
    bool is_rigid; /* Then `b` never moves, and is neither read nor written. */
} Contacts;

/* A number for each of a contact's two points. */
typedef struct Points {
    SimdFloat first, second;
} Points;

SIMD_INLINE Contacts contacts_at(const Constraints *constraints, uint32_t index, bool turns,
                                 bool is_steady) {
    const uint32_t *firsts = constraints->contact_graph.firsts;
    ImpactBatch *impacts = (ImpactBatch *)constraints->impacts.items;
    return (Contacts){(ContactBatch *)constraints->contacts.items + index,
                      turns ? (ArmBatch *)constraints->arms.items + index : NULL,
                      is_steady ? NULL : impacts + (index - firsts[CONTACT_LIVELY]), turns,
                      !is_steady && index >= firsts[CONTACT_RIGID]};
}

SIMD_INLINE SimdRecords gather_motions(const Motion *motions, const uint32_t *slots) {
    return simd_gather((const float *)motions, slots);
}

/* The fourth float of a Motion means nothing, and repeating the third saves a register. */
SIMD_INLINE void scatter_motions(Motion *motions, const uint32_t *slots, SimdRecords fields) {
    simd_scatter((float *)motions, slots, (SimdRecords){fields.x, fields.y, fields.z, fields.z});
}

SIMD_INLINE BodyPair gather_pair(const Motion *motions, Contacts c) {
    return (BodyPair){gather_motions(motions, c.batch->a),
                      c.is_rigid ? (SimdRecords){.x = SIMD_ZERO}
                                 : gather_motions(motions, c.batch->b)};
}

SIMD_INLINE void scatter_pair(Motion *motions, Contacts c, BodyPair pair) {
    scatter_motions(motions, c.batch->a, pair.a);
    if (!c.is_rigid) scatter_motions(motions, c.batch->b, pair.b);
}

/* How far, or how fast, the points move apart along the normal. */
SIMD_INLINE Points along_normal(Contacts c, const BodyPair *pair) {
    SimdFloat apart = (pair->a.x - pair->b.x) * simd_load(c.batch->nx) +
                      (pair->a.y - pair->b.y) * simd_load(c.batch->ny);
    if (!c.turns) return (Points){apart, apart};
    return (Points){
        apart + (simd_load(c.arms->arm_a[0]) * pair->a.z - simd_load(c.arms->arm_b[0]) * pair->b.z),
        apart +
            (simd_load(c.arms->arm_a[1]) * pair->a.z - simd_load(c.arms->arm_b[1]) * pair->b.z)};
}

SIMD_INLINE Points measure_gaps(const Step *step, Contacts c) {
    BodyPair moved = gather_pair(step->positions.items, c);
    Points change = along_normal(c, &moved);
    return (Points){simd_load(c.batch->gap) + change.first,
                    c.turns ? simd_load(c.arms->second_gap) + change.second : SIMD_ZERO};
}

/* For contacts that are not steady, several passes use each measurement. */
SIMD_INLINE void keep_gaps(Contacts c, Points gaps) {
    simd_store(c.impact->gaps[0], gaps.first);
    if (c.turns) simd_store(c.impact->gaps[1], gaps.second);
}

SIMD_INLINE Points kept_gaps(Contacts c) {
    return (Points){simd_load(c.impact->gaps[0]),
                    c.turns ? simd_load(c.impact->gaps[1]) : SIMD_ZERO};
}

SIMD_INLINE Points impulses_of(Contacts c) {
    return (Points){simd_load(c.batch->normal_impulse),
                    c.turns ? simd_load(c.arms->second_impulse) : SIMD_ZERO};
}

SIMD_INLINE SimdFloat sum_of(Contacts c, Points points) {
    return c.turns ? points.first + points.second : points.first;
}

/* The impulses, neither negative, that change the speeds at the points by at least `-excess`, given
 * that they are `old` now. Once the first is known without its bound, each in turn is exact. */
SIMD_INLINE Points solve_points(Contacts c, Points old, Points excess) {
    SimdFloat first = simd_load(c.batch->normal_mass) * excess.first;
    if (!c.turns) return (Points){simd_max(old.first - first, SIMD_ZERO), SIMD_ZERO};
    SimdFloat second = simd_load(c.arms->second_mass) * excess.second;
    SimdFloat to_first = simd_load(c.arms->coupling[0]), to_second = simd_load(c.arms->coupling[1]);
    SimdFloat change = simd_max((to_first * second - first) * simd_load(c.arms->gain), -old.first);
    second = simd_max((old.second - second) - to_second * change, SIMD_ZERO);
    first = simd_max((old.first - first) - to_first * (second - old.second), SIMD_ZERO);
    return (Points){first, second};
}

/* Applies normal impulses to the spins only. The caller applies their sum with `apply_linear`. */
SIMD_INLINE void apply_torques(Contacts c, BodyPair *v, Points impulses) {
    if (!c.turns) return;
    v->a.z +=
        simd_load(c.arms->inverse_inertia_a) * (simd_load(c.arms->arm_a[0]) * impulses.first +
                                                simd_load(c.arms->arm_a[1]) * impulses.second);
    v->b.z -=
        simd_load(c.arms->inverse_inertia_b) * (simd_load(c.arms->arm_b[0]) * impulses.first +
                                                simd_load(c.arms->arm_b[1]) * impulses.second);
}

/* Also applies the torque of the tangent impulse. */
SIMD_INLINE void apply_linear(Contacts c, BodyPair *v, SimdFloat normal, SimdFloat tangent) {
    SimdFloat nx = simd_load(c.batch->nx), ny = simd_load(c.batch->ny);
    SimdFloat x = normal * nx - tangent * ny, y = normal * ny + tangent * nx;
    SimdFloat mass_a = simd_load(c.batch->inverse_mass_a),
              mass_b = simd_load(c.batch->inverse_mass_b);
    v->a.x += mass_a * x;
    v->a.y += mass_a * y;
    v->b.x -= mass_b * x;
    v->b.y -= mass_b * y;
    if (!c.turns) return;
    v->a.z += simd_load(c.arms->inverse_inertia_a) * simd_load(c.arms->lever_a) * tangent;
    v->b.z -= simd_load(c.arms->inverse_inertia_b) * simd_load(c.arms->lever_b) * tangent;
}

SIMD_INLINE void apply_rolling(Contacts c, BodyPair *v, SimdFloat impulse) {
    v->a.z += simd_load(c.arms->inverse_inertia_a) * impulse;
    v->b.z -= simd_load(c.arms->inverse_inertia_b) * impulse;
}

/* The tangent impulse that would undo the sliding, negated. */
SIMD_INLINE SimdFloat sliding_impulse(Contacts c, const BodyPair *v) {
    SimdFloat speed =
        (v->a.y - v->b.y) * simd_load(c.batch->nx) - (v->a.x - v->b.x) * simd_load(c.batch->ny);
    if (c.impact) speed -= simd_load(c.impact->surface_speed);
    if (!c.turns) return speed * simd_load(c.batch->normal_mass);
    speed += simd_load(c.arms->lever_a) * v->a.z - simd_load(c.arms->lever_b) * v->b.z;
    return speed * simd_load(c.arms->tangent_mass);
}

/* Returns what that adds to `sliding_impulse`. */
SIMD_INLINE SimdFloat resist_rolling(Contacts c, BodyPair *v, SimdFloat load) {
    SimdFloat inertia =
        simd_inverse(simd_load(c.arms->inverse_inertia_a) + simd_load(c.arms->inverse_inertia_b));
    SimdFloat old = simd_load(c.impact->rolling_impulse);
    SimdFloat limit = simd_load(c.impact->rolling_limit);
    SimdFloat impulse = simd_keep(simd_positive(limit),
                                  simd_within(old - (v->a.z - v->b.z) * inertia, limit * load));
    simd_store(c.impact->rolling_impulse, impulse);
    apply_rolling(c, v, impulse - old);
    return (simd_load(c.arms->lever_a) * simd_load(c.arms->inverse_inertia_a) +
            simd_load(c.arms->lever_b) * simd_load(c.arms->inverse_inertia_b)) *
           simd_load(c.arms->tangent_mass) * (impulse - old);
}

/* Changes the normal impulses from `old` to `now`, with all the friction that they allow. */
SIMD_INLINE void set_impulses(Contacts c, BodyPair *v, Points old, Points now) {
    Points change = {now.first - old.first, now.second - old.second};
    SimdFloat load = sum_of(c, now), old_tangent = simd_load(c.batch->tangent_impulse);
    /* The sliding is found from the old spins, so that it need not wait for the normal impulses. */
    SimdFloat tangent = old_tangent - sliding_impulse(c, v);
    apply_torques(c, v, change);
    if (c.turns) {
        tangent = (tangent - simd_load(c.arms->drag[1]) * change.second) -
                  simd_load(c.arms->drag[0]) * change.first;
        if (c.impact && c.impact->rolls) tangent -= resist_rolling(c, v, load);
    }
    tangent = simd_within(tangent, load * simd_load(c.batch->friction));
    simd_store(c.batch->normal_impulse, now.first);
    if (c.turns) simd_store(c.arms->second_impulse, now.second);
    simd_store(c.batch->tangent_impulse, tangent);
    apply_linear(c, v, sum_of(c, change), tangent - old_tangent);
}

SIMD_INLINE void warm_start_contacts(const Step *step, Contacts c) {
    Points impulses = impulses_of(c);
    if (!simd_bits(simd_positive(sum_of(c, impulses)))) return;
    BodyPair v = gather_pair(step->velocities.items, c);
    apply_torques(c, &v, impulses);
    if (c.turns && c.impact && c.impact->rolls)
        apply_rolling(c, &v, simd_load(c.impact->rolling_impulse));
    apply_linear(c, &v, sum_of(c, impulses), simd_load(c.batch->tangent_impulse));
    scatter_pair(step->velocities.items, c, v);
}

/* What a pass needs of its region, in every lane. */
typedef struct Pass {
    SimdFloat rate, scale, per_substep;
} Pass;

/* The speed at which a point may close: all of a gap, or less than none for an overlap. */
SIMD_INLINE SimdFloat bias_for(SimdFloat gap, const Pass *pass) {
    return simd_max(simd_max(gap * pass->per_substep, gap * pass->rate),
                    simd_all(-CORRECTION_SPEED));
}

/* Leaves the new velocities in `v`, for the caller to store. Returns false if nothing changed. */
SIMD_INLINE bool solve_contacts(const Step *step, Contacts c, const Pass *pass, Points gaps,
                                BodyPair *v) {
    Points old = impulses_of(c);
    *v = gather_pair(step->velocities.items, c);
    Points speeds = along_normal(c, v);
    Points now = solve_points(c, old,
                              (Points){speeds.first + bias_for(gaps.first, pass),
                                       speeds.second + bias_for(gaps.second, pass)});
    SimdFloat scale = pass->scale;
    if (c.impact) {
        SimdFloat load = sum_of(c, now);
        if (!simd_bits(simd_positive(load + sum_of(c, old)))) return false;
        /* Across a gap there is no spring: the two stop exactly as they meet. */
        SimdFloat gap = c.turns ? simd_min(gaps.first, gaps.second) : gaps.first;
        scale = simd_choose(simd_positive(gap), simd_all(1), scale);
        simd_store(c.impact->peak, simd_max(simd_load(c.impact->peak), load));
        simd_store(c.impact->total, simd_load(c.impact->total) + load * scale);
    }
    set_impulses(c, v, old, (Points){now.first * scale, now.second * scale});
    return true;
}

SIMD_INLINE SimdRecords plus_change(SimdRecords to, SimdRecords before, SimdRecords after,
                                    float times, SimdMask lanes) {
    to.x += simd_keep(lanes, (after.x - before.x) * times);
    to.y += simd_keep(lanes, (after.y - before.y) * times);
    to.z += simd_keep(lanes, (after.z - before.z) * times);
    return to;
}

/* Adds `times` the change from `before` to `after` to the motions of the bodies in some lanes. */
SIMD_INLINE void add_change(Motion *motions, Contacts c, const BodyPair *before,
                            const BodyPair *after, float times, SimdMask lanes) {
    BodyPair v = gather_pair(motions, c);
    scatter_pair(motions, c,
                 (BodyPair){plus_change(v.a, before->a, after->a, times, lanes),
                            plus_change(v.b, before->b, after->b, times, lanes)});
}

/* Solves again without the springs, which takes back the speed that they added. It leaves alone the
 * lanes that bear nothing, or it would slow them just before they bounce. If it `is_late`, the next
 * substep's velocities have been predicted already, and change by twice as much. */
SIMD_INLINE void relax_contacts(const Step *step, Contacts c, const Pass *pass, bool is_late) {
    Points old = impulses_of(c);
    SimdMask is_loaded = simd_positive(sum_of(c, old));
    if (!simd_bits(is_loaded)) return;
    Motion *motions = is_late ? step->previous.items : step->velocities.items;
    Points gaps = kept_gaps(c);
    BodyPair before = gather_pair(motions, c), v = before;
    Points speeds = along_normal(c, &v);
    Points now = solve_points(
        c, old,
        (Points){speeds.first + simd_max(gaps.first, SIMD_ZERO) * pass->per_substep,
                 speeds.second + simd_max(gaps.second, SIMD_ZERO) * pass->per_substep});
    now = (Points){simd_keep(is_loaded, now.first), simd_keep(is_loaded, now.second)};
    simd_store(c.impact->total, simd_load(c.impact->total) + (sum_of(c, now) - sum_of(c, old)));
    set_impulses(c, &v, old, now);
    scatter_pair(motions, c, v);
    if (is_late) add_change(step->velocities.items, c, &before, &v, 2, is_loaded);
}

/* Bounces the contacts that would close in this substep, faster than their load accounts for. Each
 * is a whole impulse between two bodies, so it keeps momentum and cannot add energy. Returns false
 * if none bounced. */
SIMD_INLINE bool bounce_contacts(const Step *step, Contacts c, float substep) {
    ImpactBatch *impact = c.impact;
    if (!impact->bounces) return false;
    BodyPair before = gather_pair(step->previous.items, c);
    Points speeds = along_normal(c, &before);
    SimdFloat lean = simd_load(impact->lean), ahead = simd_all(substep * FORESIGHT);
    SimdFloat threshold = simd_load(impact->threshold) +
                          sum_of(c, impulses_of(c)) * (simd_load(c.batch->inverse_mass_a) +
                                                       simd_load(c.batch->inverse_mass_b));
    speeds = (Points){speeds.first + lean, speeds.second + lean};
    SimdMask first = simd_less(speeds.first, -threshold);
    SimdMask second = c.turns ? simd_less(speeds.second, -threshold) : (SimdMask){0};
    Points gaps = kept_gaps(c);
    first &= simd_less(gaps.first + (speeds.first + lean) * ahead, SIMD_ZERO);
    second &= simd_less(gaps.second + (speeds.second + lean) * ahead, SIMD_ZERO);
    if (!simd_bits(first | second)) return false;

    SimdFloat gain = simd_load(impact->restitution) + 1, far = simd_all(NO_POINT);
    Points impulses = solve_points(c, (Points){SIMD_ZERO, SIMD_ZERO},
                                   (Points){simd_choose(first, speeds.first * gain, far),
                                            simd_choose(second, speeds.second * gain, far)});
    SimdFloat load = sum_of(c, impulses);
    SimdFloat speed = simd_max(simd_keep(first, -speeds.first), simd_keep(second, -speeds.second));
    simd_store(impact->bounce_speed, simd_max(simd_load(impact->bounce_speed), speed));
    simd_store(impact->total, simd_load(impact->total) + load);
    BodyPair v = before;
    apply_torques(c, &v, impulses);
    apply_linear(c, &v, load,
                 simd_within(-sliding_impulse(c, &v), load * simd_load(c.batch->friction)));
    scatter_pair(step->previous.items, c, v);
    add_change(step->velocities.items, c, &before, &v, 1, first | second);
    return true;
}
