/* The nearest features of a vector of pairs of convex shapes at once, by the separating axis
 * theorem and clipping. It follows collision/manifold.c, in floats and in the frame of the first
 * shape. */
#pragma once

#include "physics/dynamics/kernels/vectors.h"
#include "physics/dynamics/solver.h"

/* The cores of one side, in a's frame. A lane with fewer corners repeats its first edge. */
typedef struct Hulls {
    SimdVec corners[POINT_LIMIT + 1], normals[POINT_LIMIT + 1];
    int count;
} Hulls;

SIMD_INLINE void load_boxes(SimdVec half, Hulls *hulls) {
    SimdFloat one = simd_all(1);
    hulls->corners[0] = hulls->corners[4] = (SimdVec){-half.x, -half.y};
    hulls->corners[1] = (SimdVec){half.x, -half.y};
    hulls->corners[2] = half;
    hulls->corners[3] = (SimdVec){-half.x, half.y};
    hulls->normals[0] = (SimdVec){SIMD_ZERO, -one};
    hulls->normals[1] = (SimdVec){one, SIMD_ZERO};
    hulls->normals[2] = (SimdVec){SIMD_ZERO, one};
    hulls->normals[3] = (SimdVec){-one, SIMD_ZERO};
    hulls->count = 4;
}

typedef struct SimdEdge {
    SimdVec start, end, normal;
    SimdFloat score;
} SimdEdge;

SIMD_INLINE void keep_better_edge(SimdEdge *best, const Hulls *hulls, int index, SimdFloat score) {
    SimdMask better = simd_less(best->score, score);
    best->score = simd_max(score, best->score);
    best->start = choose_vec(better, hulls->corners[index], best->start);
    best->end = choose_vec(better, hulls->corners[index + 1], best->end);
    best->normal = choose_vec(better, hulls->normals[index], best->normal);
}

SIMD_INLINE SimdFloat separation_from(const Hulls *hulls, int index, const Hulls *other) {
    SimdVec normal = hulls->normals[index];
    SimdFloat least = dot(normal, other->corners[0]);
    for (int i = 1; i < other->count; i++) least = simd_min(least, dot(normal, other->corners[i]));
    return least - dot(normal, hulls->corners[index]);
}

/* The face that `other` lies farthest outside of, with that distance as its score. */
SIMD_INLINE SimdEdge best_face(const Hulls *hulls, const Hulls *other) {
    SimdEdge best = {hulls->corners[0], hulls->corners[1], hulls->normals[0],
                     separation_from(hulls, 0, other)};
    for (int i = 1; i < hulls->count; i++)
        keep_better_edge(&best, hulls, i, separation_from(hulls, i, other));
    /* A circle has no face. */
    best.score =
        simd_choose(simd_positive(dot(best.normal, best.normal)), best.score, simd_all(-NO_POINT));
    return best;
}

/* The edge that most nearly faces against `normal`. */
SIMD_INLINE SimdEdge facing_edge(const Hulls *hulls, SimdVec normal) {
    SimdEdge best = {hulls->corners[0], hulls->corners[1],
                     .score = -dot(hulls->normals[0], normal)};
    for (int i = 1; i < hulls->count; i++)
        keep_better_edge(&best, hulls, i, -dot(hulls->normals[i], normal));
    return best;
}

/* Where two cores are nearest. The points are on the core that does not have the reference face. */
typedef struct Features {
    SimdVec normal;    /* From b to a. */
    SimdVec points[2]; /* In order along its tangent. */
    SimdFloat distances[2], separation;
    SimdMask on_b, touches;
} Features;

/* Clips the incident edge to the reference face, or finds the nearest corners of rounded shapes. */
SIMD_INLINE Features clip_to_face(SimdEdge face, SimdVec from, SimdVec to, SimdMask is_round,
                                  SimdFloat slop) {
    SimdVec normal = face.normal, tangent = {-normal.y, normal.x}, ends[2];
    ends[0] = minus(from, face.start);
    ends[1] = minus(to, face.start);
    for (int i = 0; i < 2; i++) ends[i] = (SimdVec){dot(ends[i], tangent), dot(ends[i], normal)};
    SimdFloat width = dot(minus(face.end, face.start), tangent);
    SimdFloat outside = simd_max(-ends[1].x, ends[0].x - width);
    SimdMask deep = simd_less(face.score, -slop);
    SimdMask beyond = simd_less(simd_keep(~is_round, -slop), outside);
    SimdMask second = (beyond & ~deep & simd_less(ends[0].x - width, -ends[1].x)) |
                      (~(beyond & ~deep) & simd_less(ends[1].y, ends[0].y));
    SimdVec nearest = choose_vec(second, ends[1], ends[0]);
    SimdVec away = {nearest.x - simd_clamp(nearest.x, SIMD_ZERO, width), nearest.y};
    SimdVec onward = minus(choose_vec(second, ends[0], ends[1]), nearest);
    SimdMask at_corner = is_round & ~deep & simd_less(simd_all(1e-15F), simd_abs(away.x)) &
                         (beyond | ~simd_less(dot(away, onward), SIMD_ZERO));

    SimdFloat rise = (ends[1].y - ends[0].y) / simd_max(ends[1].x - ends[0].x, simd_all(1e-15F));
    SimdFloat before = simd_max(-ends[0].x, SIMD_ZERO),
              after = simd_max(ends[1].x - width, SIMD_ZERO);
    ends[0] = choose_vec(beyond | at_corner, nearest,
                         (SimdVec){ends[0].x + before, ends[0].y + before * rise});
    ends[1] = choose_vec(beyond | at_corner, nearest,
                         (SimdVec){ends[1].x - after, ends[1].y - after * rise});
    Features found = {
        .normal = normal, .separation = face.score, .touches = ~beyond | deep | is_round};
    for (int i = 0; i < 2; i++) {
        found.points[i] =
            plus_scaled(plus_scaled(face.start, tangent, ends[i].x), normal, ends[i].y);
        found.distances[i] = ends[i].y;
    }
    if (!simd_bits(at_corner)) return found;
    SimdFloat distance = simd_sqrt(dot(away, away)), inverse = simd_inverse(distance);
    SimdVec outward =
        plus_scaled((SimdVec){tangent.x * away.x, tangent.y * away.x}, normal, away.y);
    found.normal =
        choose_vec(at_corner, (SimdVec){outward.x * inverse, outward.y * inverse}, normal);
    found.separation = simd_choose(at_corner, distance, found.separation);
    for (int i = 0; i < 2; i++)
        found.distances[i] = simd_choose(at_corner, distance, found.distances[i]);
    return found;
}

/* Of two faces that lie together it is always b's, so that rounding does not choose. */
SIMD_INLINE SimdMask prefers_a(SimdFloat of_a, SimdFloat of_b, SimdFloat slop) {
    return simd_less(of_b + slop * 0.125F, of_a);
}

/* Restates what was found with the reference face on a, in the lanes that `flip`. */
SIMD_INLINE Features from_b_to_a(Features found, SimdMask flip) {
    Features result = found;
    result.on_b = flip;
    result.normal = choose_vec(flip, (SimdVec){-found.normal.x, -found.normal.y}, found.normal);
    for (int i = 0; i < 2; i++) {
        result.points[i] = choose_vec(flip, found.points[1 - i], found.points[i]);
        result.distances[i] = simd_choose(flip, found.distances[1 - i], found.distances[i]);
    }
    return result;
}

/* `rotation` is that of b in a's frame, and `behind` leads from b's centre to a's. */
SIMD_INLINE Features hull_features(const Hulls *a, Hulls *b, SimdVec rotation, SimdVec behind,
                                   SimdMask is_round, SimdFloat slop) {
    for (int i = 0; i < b->count; i++) {
        b->corners[i] = minus(rotate(b->corners[i], rotation), behind);
        b->normals[i] = rotate(b->normals[i], rotation);
    }
    b->corners[b->count] = b->corners[0];
    SimdEdge of_a = best_face(a, b), of_b = best_face(b, a);
    SimdMask flip = prefers_a(of_a.score, of_b.score, slop);
    SimdEdge face = {choose_vec(flip, of_a.start, of_b.start), choose_vec(flip, of_a.end, of_b.end),
                     choose_vec(flip, of_a.normal, of_b.normal),
                     simd_choose(flip, of_a.score, of_b.score)};
    SimdEdge on_a = facing_edge(a, of_b.normal), on_b = facing_edge(b, of_a.normal);
    return from_b_to_a(clip_to_face(face, choose_vec(flip, on_b.end, on_a.end),
                                    choose_vec(flip, on_b.start, on_a.start), is_round, slop),
                       flip);
}

/* The edge of a box whose normal is its x axis, or else its y axis, negated if `sign` is. */
SIMD_INLINE SimdEdge box_edge(SimdVec centre, SimdVec axis, SimdVec half, SimdMask is_x,
                              SimdFloat sign) {
    SimdVec normal = {simd_times_sign(simd_choose(is_x, axis.x, -axis.y), sign),
                      simd_times_sign(simd_choose(is_x, axis.y, axis.x), sign)};
    SimdVec middle = plus_scaled(centre, normal, simd_choose(is_x, half.x, half.y));
    SimdFloat half_length = simd_choose(is_x, half.y, half.x);
    SimdVec along = {-normal.y * half_length, normal.x * half_length};
    return (SimdEdge){
        minus(middle, along), {middle.x + along.x, middle.y + along.y}, normal, SIMD_ZERO};
}

/* The same for two boxes, which have only four axes between them, and no corners to search. */
SIMD_INLINE Features box_features(SimdVec a, SimdVec b, SimdVec rotation, SimdVec behind,
                                  SimdFloat slop) {
    SimdFloat cosine = simd_abs(rotation.x), sine = simd_abs(rotation.y);
    SimdVec to_b = {-behind.x, -behind.y}, to_a = unrotate(behind, rotation),
            none = {SIMD_ZERO, SIMD_ZERO};
    SimdVec from_a = {simd_abs(to_b.x) - (a.x + (b.x * cosine + b.y * sine)),
                      simd_abs(to_b.y) - (a.y + (b.x * sine + b.y * cosine))};
    SimdVec from_b = {simd_abs(to_a.x) - (b.x + (a.x * cosine + a.y * sine)),
                      simd_abs(to_a.y) - (b.y + (a.x * sine + a.y * cosine))};
    SimdMask flip = prefers_a(simd_max(from_a.x, from_a.y), simd_max(from_b.x, from_b.y), slop);
    SimdVec gaps = choose_vec(flip, from_a, from_b), toward = choose_vec(flip, to_b, to_a);
    SimdVec upright = {simd_all(1), SIMD_ZERO}, other_axis = choose_vec(flip, rotation, upright);
    SimdMask is_x = simd_less(gaps.y, gaps.x);
    SimdEdge face = box_edge(choose_vec(flip, none, to_b), choose_vec(flip, upright, rotation),
                             choose_vec(flip, a, b), is_x, simd_choose(is_x, toward.x, toward.y));
    face.score = simd_max(gaps.x, gaps.y);
    SimdVec facing = unrotate(face.normal, other_axis);
    is_x = simd_less(simd_abs(facing.y), simd_abs(facing.x));
    SimdEdge incident = box_edge(choose_vec(flip, to_b, none), other_axis, choose_vec(flip, b, a),
                                 is_x, -simd_choose(is_x, facing.x, facing.y));
    return from_b_to_a(clip_to_face(face, incident.end, incident.start, (SimdMask){0}, slop), flip);
}
