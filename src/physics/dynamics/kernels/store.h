/* Takes the results out of the batches of contacts: the forces that start the next step, whether
 * each pair pressed, and what each body felt. */
#pragma once

#include "physics/dynamics/kernels/contacts.h"
#include "physics/dynamics/kernels/vectors.h"

/* A body is being crushed once this share of its least width is inside a wall. */
#define CRUSHED (1.0F / 16)
/* A contact is steady only if it is no deeper than this many times what its load explains, and this
 * many pixels. Relaxing is what keeps the rest from making speed. */
#define EXPLAINED_DEPTHS 4
#define UNEXPLAINED_DEPTH 0.005F

/* The rarer results, for one lane that pressed. */
static void store_lane(const Step *step, const ContactBatch *batch, const ImpactBatch *impact,
                       unsigned lane, uint32_t index, float gap) {
    const Contact *contact = &step->world->dynamics.contacts.items[index];
    SlotNotes *notes = &step->notes.items[batch->a[lane] / 4];
    float drive = impact ? fabsf(impact->surface_speed[lane]) : 0;
    if (contact->with_wall) {
        bool is_crushed = -gap > step->proxies.items[contact->a].min_extent * CRUSHED;
        notes->flags |=
            SLOT_ANCHORED | (gap < -PARTED_GAP ? SLOT_SUNK : 0) | (is_crushed ? SLOT_CRUSHED : 0);
        drive += step->notes.items[batch->b[lane] / 4].drive;
    }
    notes->drive = larger(notes->drive, drive);
    if (!impact || contact->touching) return;
    ContactSim *manifold = &step->manifolds.items[index];
    manifold->impulse = impact->total[lane];
    if (impact->bounce_speed[lane] > 0)
        manifold->closing = impact->bounce_speed[lane] * (float)step->dt;
}

SIMD_INLINE void note_bodies(const Step *step, Contacts c, SimdMask flags, SimdFloat load,
                             SimdFloat stored) {
    float *notes = (float *)step->notes.items;
    SimdRecords a = simd_gather(notes, c.batch->a), b = simd_gather(notes, c.batch->b);
    simd_scatter(
        notes, c.batch->a,
        (SimdRecords){simd_max(a.x, load), a.y + stored, a.z, (SimdFloat)((SimdMask)a.w | flags)});
    simd_scatter(notes, c.batch->b,
                 (SimdRecords){b.x, b.y, b.z, (SimdFloat)((SimdMask)b.w | flags)});
}

SIMD_INLINE void store_contacts(const Step *step, const Region *region, Contacts c,
                                const BatchItems *items) {
    Points impulses = impulses_of(c), gaps = c.impact ? kept_gaps(c) : measure_gaps(step, c);
    SimdFloat gap = c.turns ? simd_min(gaps.first, gaps.second) : gaps.first;
    SimdFloat per_substep = simd_all(1 / region->substep),
              force = sum_of(c, impulses) * per_substep;
    SimdMask bears = simd_positive(force), is_pushed = ~(SimdMask){0}, is_pressed = is_pushed;
    if (c.impact) {
        is_pushed = simd_positive(simd_load(c.impact->peak));
        is_pressed = is_pushed | simd_positive(simd_load(c.impact->bounce_speed));
    }
    SimdFloat load =
        force * (simd_load(c.batch->inverse_mass_a) + simd_load(c.batch->inverse_mass_b));
    SimdFloat tangent = simd_load(c.batch->tangent_impulse);
    if (simd_bits(is_pressed)) {
        /* A wall that a body only slides down does not bear its weight. */
        SimdRecords a = simd_gather((const float *)step->masses.items, c.batch->a);
        SimdVec pull = {a.z, a.w}, normal = {simd_load(c.batch->nx), simd_load(c.batch->ny)};
        SimdMask supports = simd_positive(simd_abs(dot(pull, normal)) + simd_abs(tangent)) |
                            ~simd_positive(extent(pull));
        note_bodies(step, c,
                    (is_pressed & SLOT_PRESSED) | (is_pushed & SLOT_PUSHED) |
                        (bears & supports & SLOT_SUPPORTED),
                    c.is_rigid ? SIMD_ZERO : load,
                    simd_keep(bears, force * simd_max(-gap, SIMD_ZERO)));
    }

    SimdRecords kept = {impulses.first * per_substep, impulses.second * per_substep,
                        tangent * per_substep,
                        c.impact ? simd_load(c.impact->rolling_impulse) * per_substep : SIMD_ZERO};
    /* Forces that have overflowed are forgotten. */
    SimdMask is_kept =
        bears & simd_less(force + simd_abs(kept.z) + simd_abs(kept.w), simd_all(INFINITY));
    SimdRows forces;
    simd_store_rows(&forces, (SimdRecords){simd_keep(is_kept, kept.x), simd_keep(is_kept, kept.y),
                                           simd_keep(is_kept, kept.z), simd_keep(is_kept, kept.w)});
    Lanes depths, end_gaps;
    uint32_t added[SIMD_WIDTH];
    float explained = EXPLAINED_DEPTHS * region->substep * region->substep / STIFFNESS;
    simd_store(depths, simd_keep(bears, load * explained + UNEXPLAINED_DEPTH));
    simd_store(end_gaps, gap);
    simd_store_indices(added, ((bears | ~simd_less(simd_all(PARTED_GAP), gap)) & LINK_HOLDS) |
                                  (is_pressed & LINK_PRESSED));
    Contact *contacts = step->world->dynamics.contacts.items;
    uint8_t *states = step->states.items;
    unsigned rare = 0;
    for (unsigned lane = 0, count = used_count(items); lane < count; lane++) {
        uint32_t index = items->items[lane];
        Contact *contact = &contacts[index];
        f32x4_store((float *)((char *)contact + offsetof(Contact, normal_force)),
                    simd_record(&forces, lane));
        contact->steady_depth = depths[lane];
        states[index] |= (uint8_t)added[lane];
        rare |= (unsigned)(contact->with_wall | !contact->touching) << lane;
    }
    if (c.impact) rare |= simd_bits(simd_positive(simd_abs(simd_load(c.impact->surface_speed))));
    for (rare &= simd_bits(is_pressed & items->used); rare; rare &= rare - 1) {
        unsigned lane = (unsigned)__builtin_ctz(rare);
        store_lane(step, c.batch, c.impact, lane, items->items[lane], end_gaps[lane]);
    }
}
