/* Fills the batches of contacts from their manifolds, their bodies, and the last step's forces. */
#pragma once

#include "physics/dynamics/kernels/contacts.h"
#include "physics/dynamics/kernels/vectors.h"
#include "physics/prefetch.h"

#include <stddef.h>

/* Two points tell a turn from a push only while their equations are at least this unlike. */
#define LEAST_DETERMINANT 1e-3F
/* With no gravity, the slowest impact that bounces, in pixels a second. */
#define SLOWEST_BOUNCE 0.01F
/* How many contacts ahead the cache is asked for. */
#define PREPARE_LOOKAHEAD WIDEST_VECTOR

/* What the batch's three parts are made from. */
typedef struct Ingredients {
    uint32_t at[SIMD_WIDTH]; /* Of each manifold, in floats. */
    SimdMask used;
    SimdRecords plane, levers; /* The first and third four floats of ContactSim. */
    SimdRecords a, b;          /* SlotMass */
    SimdRecords impulses;      /* The four forces of Contact, as the impulses of a substep. */
} Ingredients;

SIMD_INLINE void prepare_arms(const Step *step, Contacts c, const Ingredients *in) {
    SimdRecords arms = simd_gather(step->manifolds.items->arms_a, in->at);
    SimdFloat linear = in->a.x + in->b.x, gaps[2] = {in->plane.z, in->plane.w};
    SimdFloat own[2] = {linear + (in->a.y * arms.x * arms.x + in->b.y * arms.z * arms.z),
                        linear + (in->a.y * arms.y * arms.y + in->b.y * arms.w * arms.w)};
    SimdFloat shared = linear + (in->a.y * arms.x * arms.y + in->b.y * arms.z * arms.w);
    SimdFloat masses[2] = {simd_inverse(own[0]), simd_inverse(own[1])};
    SimdFloat coupling[2] = {shared * masses[0], shared * masses[1]};
    SimdFloat determinant = 1 - coupling[0] * coupling[1];
    /* Otherwise only the nearer point is kept, as the first. */
    SimdMask has_two = simd_less(simd_all(LEAST_DETERMINANT), determinant) & in->used;
    SimdMask takes_second = ~has_two & simd_less(gaps[1], gaps[0]);
    /* As a box rocks, its load passes from one point to the other, and their order changes. */
    SimdFloat load = in->impulses.x + in->impulses.y, clear = simd_all(PARTED_GAP);
    SimdMask only_first = ~has_two | simd_less(simd_max(gaps[0], SIMD_ZERO) + clear, gaps[1]);
    SimdMask only_second = simd_less(simd_max(gaps[1], SIMD_ZERO) + clear, gaps[0]);
    SimdFloat second = simd_keep(~only_first, simd_choose(only_second, load, in->impulses.y));

    ArmBatch *to = c.arms;
    simd_store(c.batch->gap, simd_choose(takes_second, gaps[1], gaps[0]));
    simd_store(c.batch->normal_mass, simd_choose(takes_second, masses[1], masses[0]));
    simd_store(c.batch->normal_impulse,
               simd_choose(only_first | only_second, load - second, in->impulses.x));
    simd_store(to->arm_a[0], simd_choose(takes_second, arms.y, arms.x));
    simd_store(to->arm_b[0], simd_choose(takes_second, arms.w, arms.z));
    simd_store(to->arm_a[1], arms.y);
    simd_store(to->arm_b[1], arms.w);
    simd_store(to->second_gap, simd_choose(has_two, gaps[1], simd_all(NO_POINT)));
    simd_store(to->second_mass, simd_keep(has_two, masses[1]));
    simd_store(to->second_impulse, second);
    simd_store(to->coupling[0], simd_keep(has_two, coupling[0]));
    simd_store(to->coupling[1], simd_keep(has_two, coupling[1]));
    simd_store(to->gain, 1 / simd_choose(has_two, determinant, simd_all(1)));
    simd_store(to->inverse_inertia_a, in->a.y);
    simd_store(to->inverse_inertia_b, in->b.y);
    simd_store(to->lever_a, in->levers.x);
    simd_store(to->lever_b, in->levers.y);
    SimdFloat swing_a = in->a.y * in->levers.x, swing_b = in->b.y * in->levers.y;
    SimdFloat mass = simd_inverse(linear + (swing_a * in->levers.x + swing_b * in->levers.y));
    simd_store(to->tangent_mass, mass);
    for (int i = 0; i < 2; i++) {
        simd_store(to->drag[i], (swing_a * mass) * simd_load(to->arm_a[i]) +
                                    (swing_b * mass) * simd_load(to->arm_b[i]));
    }
}

SIMD_INLINE void prepare_impact(const Step *step, const Region *region, ImpactBatch *to,
                                const Ingredients *in) {
    SimdRecords extras = simd_gather(&step->manifolds.items->time, in->at);
    SimdVec a = {in->a.z, in->a.w}, b = {in->b.z, in->b.w}, normal = {in->plane.x, in->plane.y};
    SimdFloat threshold = simd_sqrt(simd_max(dot(a, a), dot(b, b))) * SHORTEST_RISE;
    SimdMask bounces = region->is_top_heavy ? in->used : in->used & simd_positive(in->levers.w);
    simd_store(to->peak, SIMD_ZERO);
    simd_store(to->total, SIMD_ZERO);
    simd_store(to->bounce_speed, SIMD_ZERO);
    simd_store(to->restitution, in->levers.w);
    simd_store(to->threshold, simd_choose(bounces, simd_max(threshold, simd_all(SLOWEST_BOUNCE)),
                                          simd_all(INFINITY)));
    simd_store(to->lean, dot(minus(a, b), normal) * (region->substep / 2));
    simd_store(to->rolling_limit, extras.z);
    simd_store(to->surface_speed, extras.w);
    simd_store(to->rolling_impulse, simd_keep(simd_positive(extras.z), in->impulses.w));
    to->bounces = simd_bits(bounces) != 0;
    to->rolls = simd_bits(simd_positive(extras.z)) != 0;
}

SIMD_INLINE void prepare_contacts(const Step *step, const Region *region, Contacts c,
                                  const BatchItems *items) {
    const ConstraintGraph *graph = &region->constraints->contact_graph;
    const uint32_t *ahead = items->items + PREPARE_LOOKAHEAD;
    if (ahead < graph->items.items + (size_t)graph->firsts[CONTACT_CLASS_COUNT] * SIMD_WIDTH) {
        for (int i = 0; i < SIMD_WIDTH; i++) {
            prefetch(&step->manifolds.items[ahead[i]]);
            prefetch(&step->world->dynamics.contacts.items[ahead[i]]);
        }
    }
    Ingredients in;
    uint32_t contacts[SIMD_WIDTH];
    SimdMask index = simd_load_indices(items->items);
    simd_store_indices(in.at, index * (int)FLOATS_IN(ContactSim));
    simd_store_indices(contacts, index * (int)FLOATS_IN(Contact));
    in.used = items->used;
    in.plane = simd_gather(step->manifolds.items->normal, in.at);
    in.levers = simd_gather(&step->manifolds.items->lever_a, in.at);
    in.a = simd_gather(&step->masses.items->inverse_mass, items->a);
    in.b = simd_gather(&step->masses.items->inverse_mass, items->b);
    SimdRecords forces = simd_gather(step->world->dynamics.contacts.items->normal_force, contacts);
    SimdFloat substep = simd_keep(in.used, simd_all(region->substep));
    in.impulses = (SimdRecords){forces.x * substep, forces.y * substep, forces.z * substep,
                                forces.w * substep};

    ContactBatch *to = c.batch;
    memcpy(to->a, items->a, sizeof to->a);
    memcpy(to->b, items->b, sizeof to->b);
    simd_store(to->nx, in.plane.x);
    simd_store(to->ny, in.plane.y);
    simd_store(to->inverse_mass_a, in.a.x);
    simd_store(to->inverse_mass_b, in.b.x);
    simd_store(to->friction, in.levers.z);
    simd_store(to->tangent_impulse, in.impulses.z);
    if (c.turns) {
        prepare_arms(step, c, &in);
    } else {
        simd_store(to->gap, simd_min(in.plane.z, in.plane.w));
        simd_store(to->normal_mass, simd_inverse(in.a.x + in.b.x));
        simd_store(to->normal_impulse, in.impulses.x + in.impulses.y);
    }
    if (!c.impact) return;
    keep_gaps(c, (Points){simd_load(to->gap), c.turns ? simd_load(c.arms->second_gap) : SIMD_ZERO});
    prepare_impact(step, region, c.impact, &in);
}
