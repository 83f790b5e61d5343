/* The narrow phase for a vector of pairs of awake shapes at once. It follows sweep.c, in floats and
 * relative to the first shape's centre of mass. */
#pragma once

#include "physics/dynamics/kernels/features.h"
#include "physics/dynamics/pipeline.h"
#include "physics/prefetch.h"

/* How many times a pair is advanced towards the time at which it meets. */
#define ADVANCE_ROUNDS 4

/* One shape of each pair: the fields of its proxy. */
typedef struct Side {
    uint32_t at[SIMD_WIDTH]; /* Of the proxy, in floats. */
    SimdVec rotation;
    SimdFloat radius, min_extent, reach, turn;
    SimdVec half_size; /* If it is a box. */
} Side;

typedef struct Pairs {
    Side a, b;
    uint32_t at[SIMD_WIDTH]; /* Of the manifold, in floats. */
    SimdVec apart, path;     /* Of a, as seen from b. */
    SimdFloat margin, friction, restitution, steady_depth;
} Pairs;

/* As `margin_for`. */
SIMD_INLINE SimdFloat margins_for(SimdFloat min_extent, SimdVec path) {
    return simd_min(simd_all(0.5F), min_extent * (1.0F / 32)) +
           simd_min(extent(path), min_extent) * 0.25F;
}

SIMD_INLINE void load_pairs(const Step *step, const uint32_t *indices, Pairs *pairs) {
    const float *proxies = (const float *)step->proxies.items;
    uint32_t contacts[SIMD_WIDTH];
    SimdMask index = simd_load_indices(indices);
    simd_store_indices(contacts, index * (int)FLOATS_IN(Contact));
    simd_store_indices(pairs->at, index * (int)FLOATS_IN(ContactSim));
    SimdRecords contact =
        simd_gather((const float *)step->world->dynamics.contacts.items, contacts);
    simd_store_indices(pairs->a.at, (SimdMask)contact.x * (int)FLOATS_IN(Proxy));
    simd_store_indices(pairs->b.at, (SimdMask)contact.y * (int)FLOATS_IN(Proxy));
    pairs->steady_depth = contact.z;
    SimdRecords a = simd_gather(proxies, pairs->a.at), b = simd_gather(proxies, pairs->b.at);
    pairs->apart = (SimdVec){(a.x - b.x) + (a.z - b.z), (a.y - b.y) + (a.w - b.w)};
    a = simd_gather(proxies + 4, pairs->a.at);
    b = simd_gather(proxies + 4, pairs->b.at);
    SimdVec path_a = {a.x, a.y}, path_b = {b.x, b.y};
    pairs->path = minus(path_a, path_b);
    pairs->a.rotation = (SimdVec){a.z, a.w};
    pairs->b.rotation = (SimdVec){b.z, b.w};
    for (int i = 0; i < 2; i++) {
        Side *side = i ? &pairs->b : &pairs->a;
        SimdRecords size = simd_gather(proxies + 8, side->at);
        side->radius = size.x;
        side->min_extent = size.y;
        side->reach = size.z;
        side->turn = size.w;
    }
    pairs->margin =
        margins_for(pairs->a.min_extent, path_a) + margins_for(pairs->b.min_extent, path_b);
    a = simd_gather(proxies + 12, pairs->a.at);
    b = simd_gather(proxies + 12, pairs->b.at);
    pairs->friction = simd_max(a.x, b.x);
    pairs->restitution = simd_max(a.y, b.y);
    pairs->a.half_size = (SimdVec){a.z, a.w};
    pairs->b.half_size = (SimdVec){b.z, b.w};
}

/* The fields of ContactSim. */
typedef struct Manifolds {
    SimdVec normal;
    SimdFloat gaps[2], arms_a[2], arms_b[2], lever_a, lever_b, time, closing;
    SimdFloat least_gap; /* On the predicted paths. */
} Manifolds;

SIMD_INLINE void store_manifolds(const Step *step, const uint32_t *indices, const Pairs *pairs,
                                 const Manifolds *m, SimdMask active) {
    if (!simd_bits(active)) return;
    float *to = (float *)step->manifolds.items;
    simd_scatter(to, pairs->at, (SimdRecords){m->normal.x, m->normal.y, m->gaps[0], m->gaps[1]});
    simd_scatter(to + 4, pairs->at,
                 (SimdRecords){m->arms_a[0], m->arms_a[1], m->arms_b[0], m->arms_b[1]});
    simd_scatter(to + 8, pairs->at,
                 (SimdRecords){m->lever_a, m->lever_b, pairs->friction, pairs->restitution});
    simd_scatter(to + 12, pairs->at, (SimdRecords){m->time, m->closing, SIMD_ZERO, SIMD_ZERO});
    SimdFloat depth = simd_max(-simd_min(m->gaps[0], m->gaps[1]), SIMD_ZERO);
    SimdMask is_steady = simd_less(depth, pairs->steady_depth) &
                         simd_less(simd_abs(m->closing), simd_all(step->steady_closing));
    SimdMask is_idle =
        simd_less(simd_all(PARTED_GAP), m->least_gap) & ~simd_positive(pairs->steady_depth);
    uint32_t state[SIMD_WIDTH];
    simd_store_indices(state,
                       active & ((is_steady & LINK_STEADY) | (is_idle & LINK_IDLE) | LINK_ACTIVE));
    uint8_t *states = step->states.items;
    for (int i = 0; i < SIMD_WIDTH; i++) states[indices[i]] = (uint8_t)state[i];
}

/* Repeats the last of a list up to a whole batch. */
SIMD_INLINE void pad_list(uint32_t *list, uint32_t count) {
    for (uint32_t i = 0; i < SIMD_WIDTH; i++) list[count + i] = list[count - 1];
}

SIMD_INLINE unsigned used_lanes(uint32_t first, uint32_t count) {
    return count - first < SIMD_WIDTH ? (1U << (count - first)) - 1 : ~0U;
}

/* Two circles meet where a ray meets one circle. */
static uint32_t collide_circles(const Step *step, uint32_t *contacts, uint32_t count) {
    uint32_t left = 0;
    pad_list(contacts, count);
    for (uint32_t first = 0; first < count; first += SIMD_WIDTH) {
        Pairs pairs;
        load_pairs(step, contacts + first, &pairs);
        SimdFloat radius = pairs.a.radius + pairs.b.radius;
        SimdFloat inverse = simd_all(1) / (dot(pairs.path, pairs.path) + TINY);
        SimdFloat nearest = -dot(pairs.apart, pairs.path) * inverse;
        SimdVec apart = plus_scaled(pairs.apart, pairs.path, nearest);
        SimdFloat inside = simd_max(radius * radius - dot(apart, apart), SIMD_ZERO);
        Manifolds m = {
            .time = simd_clamp(nearest - simd_sqrt(inside * inverse), SIMD_ZERO, simd_all(1)),
            .lever_a = -pairs.a.radius,
            .lever_b = pairs.b.radius};
        apart = plus_scaled(pairs.apart, pairs.path, m.time);
        SimdFloat distance = simd_sqrt(dot(apart, apart));
        m.normal = (SimdVec){apart.x / (distance + TINY), apart.y / (distance + TINY)};
        m.gaps[0] = m.gaps[1] = dot(pairs.apart, m.normal) - radius;
        m.closing = -dot(pairs.path, m.normal);
        m.least_gap = m.gaps[0] - simd_max(m.closing, SIMD_ZERO);
        SimdMask on_one_spot = simd_less(distance, simd_all(1e-15F));
        store_manifolds(step, contacts + first, &pairs, &m,
                        simd_less(distance, radius + pairs.margin) & ~on_one_spot);
        for (unsigned lanes = simd_bits(on_one_spot) & used_lanes(first, count); lanes;
             lanes &= lanes - 1)
            contacts[left++] = contacts[first + (uint32_t)__builtin_ctz(lanes)];
    }
    return left;
}

SIMD_INLINE void load_hulls(const Step *step, const Side *side, ShapeClass class, Hulls *hulls) {
    if (class == CLASS_BOX) {
        load_boxes(side->half_size, hulls);
        return;
    }
    if (class == CLASS_CIRCLE) {
        hulls->corners[0] = hulls->corners[1] = hulls->normals[0] = (SimdVec){SIMD_ZERO, SIMD_ZERO};
        hulls->count = 1;
        return;
    }
    const float *edges[SIMD_WIDTH];
    uint32_t counts[SIMD_WIDTH], most = 1, least = POINT_LIMIT;
    for (int i = 0; i < SIMD_WIDTH; i++) {
        uint32_t id = side->at[i] / FLOATS_IN(Proxy);
        edges[i] = &step->proxies.items[id].edges->x;
        counts[i] = step->tags.items[id].corners;
        most = counts[i] > most ? counts[i] : most;
        least = counts[i] < least ? counts[i] : least;
    }
    for (uint32_t corner = 0; corner < most; corner++) {
        SimdRecords edge;
        if (corner <= least) {
            edge = simd_gather_from(edges, 4 * (size_t)corner);
        } else {
            const float *from[SIMD_WIDTH];
            for (int i = 0; i < SIMD_WIDTH; i++)
                from[i] = edges[i] + 4 * (size_t)(corner < counts[i] ? corner : counts[i]);
            edge = simd_gather_from(from, 0);
        }
        hulls->corners[corner] = (SimdVec){edge.x, edge.y};
        hulls->normals[corner] = (SimdVec){edge.z, edge.w};
    }
    hulls->corners[most] = hulls->corners[0];
    hulls->count = (int)most;
}

/* The part of its turn that a shape has made when the narrow phase looks at it. */
SIMD_INLINE SimdFloat leads_for(const Side *side) {
    return simd_within(side->turn, SHORT_WAY * side->min_extent /
                                       simd_max(side->reach, side->min_extent * 0.5F));
}

/* The lanes that a look at some pairs leaves undecided. */
typedef struct Undecided {
    unsigned scalar;  /* They need the scalar code. */
    unsigned advance; /* They need another look, at a later time. */
} Undecided;

/* Looks at each pair at its time, or in the first round at the end of a SHORT_WAY. Only the paths
 * are advanced; the solver follows the turns to first order. */
SIMD_INLINE Undecided look_at_hulls(const Step *step, const uint32_t *indices, float *times,
                                    int round, ShapeClass class_a, ShapeClass class_b,
                                    bool are_boxes) {
    Pairs pairs;
    load_pairs(step, indices, &pairs);
    const Side *a = &pairs.a, *b = &pairs.b;
    SimdFloat min_extent = simd_min(a->min_extent, b->min_extent), radius = a->radius + b->radius;
    SimdFloat slop = simd_min(simd_all(0.05F), min_extent * (1.0F / 64));
    SimdFloat short_way = min_extent * SHORT_WAY, travel = extent(pairs.path);
    Manifolds m = {.time = round ? simd_load(times) : short_way / simd_max(travel, short_way)};

    SimdVec behind = unrotate(plus_scaled(pairs.apart, pairs.path, m.time), a->rotation);
    SimdVec rotation = unrotate(b->rotation, a->rotation);
    Features found;
    if (are_boxes) {
        found = box_features(a->half_size, b->half_size, rotation, behind, slop);
    } else {
        Hulls hulls_a, hulls_b;
        load_hulls(step, a, class_a, &hulls_a);
        load_hulls(step, b, class_b, &hulls_b);
        found = hull_features(&hulls_a, &hulls_b, rotation, behind, simd_positive(radius), slop);
    }

    m.normal = rotate(found.normal, a->rotation);
    SimdFloat widening = dot(pairs.path, m.normal), lead_a = leads_for(a), lead_b = leads_for(b);
    SimdFloat least = simd_all(NO_POINT), changes[2];
    for (int i = 0; i < 2; i++) {
        SimdFloat arm = cross(found.points[i], found.normal), gap = found.distances[i] - radius;
        /* Exactly none for a circle, which a blow without friction must not spin. */
        m.arms_a[i] = simd_keep(simd_positive(a->reach), arm);
        m.arms_b[i] = arm + cross(behind, found.normal);
        changes[i] = widening + (a->turn * m.arms_a[i] - b->turn * m.arms_b[i]);
        m.gaps[i] = gap - (m.time * widening + (lead_a * m.arms_a[i] - lead_b * m.arms_b[i]));
        least = simd_min(least, m.gaps[i] + simd_min(changes[i], SIMD_ZERO));
        /* What is only behind the plane before they meet has not run into anything. */
        if (round) m.gaps[i] = simd_max(m.gaps[i], simd_min(gap, SIMD_ZERO));
    }
    SimdMask second = simd_less(found.distances[1], found.distances[0]);
    SimdFloat level = dot(choose_vec(second, found.points[1], found.points[0]), found.normal);
    SimdFloat distance = simd_min(found.distances[0], found.distances[1]);
    m.lever_a = level + simd_keep(found.on_b, distance) - a->radius;
    m.lever_b = level - simd_keep(~found.on_b, distance) + b->radius + dot(behind, found.normal);
    m.least_gap = least;
    m.closing = -simd_choose(second, changes[1], changes[0]);

    SimdFloat room = found.separation - radius, way = simd_max(room, SIMD_ZERO) + slop * 2;
    SimdMask is_close = simd_less(room * travel, -widening * short_way) | simd_less(room, slop);
    SimdMask advances = simd_less(way, widening * (m.time - 1)) & ~(found.touches & is_close);
    if (round == ADVANCE_ROUNDS - 1) advances = (SimdMask){0};
    SimdMask has_passed =
        simd_positive(widening) & simd_less(slop, room) & simd_less(least, slop * -4);
    SimdMask active = found.touches & simd_less(least, pairs.margin) & ~advances;
    if (round) active &= ~has_passed;
    /* The first order is no good for a long shape that spins fast. */
    SimdFloat curving = a->turn * a->turn * a->reach + b->turn * b->turn * b->reach;
    SimdFloat swing = simd_abs(a->turn) * a->reach + simd_abs(b->turn) * b->reach;
    SimdMask scalar = simd_less(a->min_extent + b->min_extent, curving * 4) &
                      simd_less(room + simd_min(widening, SIMD_ZERO), swing + pairs.margin);
    scalar |= ~simd_positive(extent(pairs.apart));
    store_manifolds(step, indices, &pairs, &m, active & ~scalar);
    if (simd_bits(advances))
        simd_store(times, m.time + way / simd_choose(advances, -widening, simd_all(1)));
    return (Undecided){simd_bits(scalar), simd_bits(advances & ~scalar)};
}

/* Asks the cache for the edges of a batch. */
SIMD_INLINE void foresee_edges(const Step *step, const uint32_t *indices, ShapeClass a,
                               ShapeClass b) {
    for (int i = 0; i < SIMD_WIDTH; i++) {
        const Contact *contact = &step->world->dynamics.contacts.items[indices[i]];
        if (a != CLASS_CIRCLE && a != CLASS_BOX)
            prefetch_bytes(step->proxies.items[contact->a].edges, CACHE_LINE + 1);
        if (b != CLASS_BOX) prefetch_bytes(step->proxies.items[contact->b].edges, CACHE_LINE + 1);
    }
}

static uint32_t collide_hulls(const Step *step, uint32_t *contacts, uint32_t count, ShapeClass a,
                              ShapeClass b) {
    uint32_t scalar[CONTACT_CHUNK], scalar_count = 0;
    float times[CONTACT_CHUNK + SIMD_WIDTH];
    for (int round = 0; count; round++) {
        uint32_t kept = 0;
        pad_list(contacts, count);
        for (uint32_t i = 0; round && i < SIMD_WIDTH; i++) times[count + i] = times[count - 1];
        for (uint32_t first = 0; first < count; first += SIMD_WIDTH) {
            if (first + SIMD_WIDTH < count && (a != CLASS_BOX || b != CLASS_BOX))
                foresee_edges(step, contacts + first + SIMD_WIDTH, a, b);
            Undecided left =
                a == CLASS_BOX && b == CLASS_BOX
                    ? look_at_hulls(step, contacts + first, times + first, round, a, b, true)
                    : look_at_hulls(step, contacts + first, times + first, round, a, b, false);
            unsigned used = used_lanes(first, count);
            for (unsigned lanes = left.scalar & used; lanes; lanes &= lanes - 1)
                scalar[scalar_count++] = contacts[first + (uint32_t)__builtin_ctz(lanes)];
            for (unsigned lanes = left.advance & used; lanes; lanes &= lanes - 1) {
                uint32_t from = first + (uint32_t)__builtin_ctz(lanes);
                times[kept] = times[from];
                contacts[kept++] = contacts[from];
            }
        }
        count = kept;
    }
    memcpy(contacts, scalar, scalar_count * sizeof *scalar);
    return scalar_count;
}
