/* Distances, overlaps and shape casts between any two convex shapes.
 *
 * All of it works on the Minkowski difference of a moving shape and an obstacle: the set of offsets
 * that would make the mover overlap the obstacle. That turns each question about two shapes into
 * one about a point and a single convex polygon. The polygon's faces are those of both shapes,
 * which are the axes of the separating axis theorem. Nothing here allocates or fails. */
#pragma once

#include "physics/collision/convex.h"
#include "physics/types.h"

typedef struct Difference {
    Convex box; /* Its bounds and radius. With no edges, this rounded box is the whole of it. */
    int count;
    Edge edges[2 * POINT_LIMIT];
} Difference;

/* Writes the edges of a shape's core, relative to `origin`, and returns their number. A point has
 * no edges; its position is written as the start of the first. */
int convex_edges(const Convex *shape, Vec2 origin, Edge *edges);

/* The support function: how far the shape reaches from `origin` along a unit vector. */
double convex_support(const Convex *shape, Vec2 origin, Vec2 direction);

/* Whether `box` lies wholly outside one face of the shape's hull. It quickly rejects a long,
 * slanted shape, whose bounding box is mostly empty. */
bool hull_excludes_box(const Convex *shape, Aabb box);

/* The cases of the inline functions below in which at least one shape has a hull. */
void difference_trace(Difference *difference, const Convex *mover, const Convex *obstacle);
Separation edges_separation(const Difference *difference, Vec2 point);
bool edges_cast(const Difference *difference, Vec2 delta, double tolerance, Impact *impact);
double edges_closest_approach(const Difference *difference, Vec2 delta);
Vec2 edges_contact_point(const Convex *a, const Convex *b, Vec2 normal);

static inline void difference_of(Difference *difference, Convex mover, Convex obstacle) {
    difference->box = rounded_difference(mover, obstacle);
    difference->count = 0;
    if (mover.hull || obstacle.hull) difference_trace(difference, &mover, &obstacle);
}

/* The distance between the two shapes when the mover is offset by `point`. */
static inline Separation difference_separation(const Difference *difference, Vec2 point) {
    return difference->count ? edges_separation(difference, point)
                             : rounded_separation(&difference->box, point);
}

/* Finds where the mover first touches the obstacle as it moves along `delta`. Returns false if it
 * starts more than `tolerance` inside the obstacle, or never gets that deep. */
static inline bool difference_cast(const Difference *difference, Vec2 delta, double tolerance,
                                   Impact *impact) {
    return difference->count ? edges_cast(difference, delta, tolerance, impact)
                             : rounded_cast(&difference->box, delta, tolerance, impact);
}

/* The earliest fraction of `delta` at which the mover is nearest to the obstacle. The path must not
 * enter the obstacle. */
static inline double difference_closest_approach(const Difference *difference, Vec2 delta) {
    return difference->count ? edges_closest_approach(difference, delta)
                             : rounded_closest_approach(&difference->box, delta);
}

/* Whether a normal from the functions above belongs to a flat face, as opposed to a rounded corner.
 */
bool difference_has_face(const Difference *difference, Vec2 normal);

/* Narrows [*enter, *leave] to the fractions of `delta` at which the shapes overlap. Neither shape
 * may have a radius. */
void difference_clip(const Difference *difference, Vec2 delta, double *enter, double *leave);

static inline Separation convex_separation(Convex a, Convex b) {
    Difference difference;
    difference_of(&difference, a, b);
    return difference_separation(&difference, (Vec2){0, 0});
}

static inline bool convex_overlap(Convex a, Convex b) {
    return convex_separation(a, b).distance < -tolerance_at(a.core.min);
}

/* As `difference_cast`. */
static inline bool convex_cast(Convex mover, Convex obstacle, Vec2 delta, double tolerance,
                               Impact *impact) {
    Difference difference;
    difference_of(&difference, mover, obstacle);
    return difference_cast(&difference, delta, tolerance, impact);
}

/* The distance between two shapes, measured along a normal that points from b to a. */
static inline double convex_distance_along(const Convex *a, const Convex *b, Vec2 normal) {
    Vec2 origin = a->core.min;
    return -convex_support(a, origin, vec2_scale(normal, -1)) - convex_support(b, origin, normal);
}

/* The point at which `a` touches `b`, given the normal from b to a. If they touch along an edge, it
 * is the middle of the part that they share. */
static inline Vec2 convex_contact_point(Convex a, Convex b, Vec2 normal) {
    return a.hull || b.hull ? edges_contact_point(&a, &b, normal)
                            : rounded_contact_point(a, b, normal);
}
