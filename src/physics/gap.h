/* The geometry of any two shapes.
 *
 * A gap is their Minkowski difference: the offsets by which the first would overlap the second. Its
 * faces are those of both shapes, so they are the axes of the separating axis theorem, and each
 * question about the pair is one about a point and the gap. */
#pragma once

#include "physics/physics.h"
#include "physics/shape.h"

typedef struct Gap {
    Shape box; /* The whole of it if there are no edges, and otherwise its radius and bounds. */
    int count;
    Edge edges[2 * POINT_LIMIT];
} Gap;

/* Writes the edges of a shape's core, as seen from `origin`, and returns how many there are. A
 * point has none, but is written as the start of the first. */
int shape_edges(const Shape *shape, Vec2 origin, Edge *edges);

/* How far a shape extends from `origin` along a direction of unit length. */
double shape_extent(const Shape *shape, Vec2 origin, Vec2 direction);

/* Whether a box lies wholly outside one face of a shape's hull: a quick way to pass over a long,
 * slanting shape, whose bounds hold much that is not near it. */
bool hull_shuts_out(const Shape *shape, Aabb box);

/* For the functions below, when there are edges. */
void gap_trace(Gap *gap, const Shape *mover, const Shape *obstacle);
Separation edges_separation(const Gap *gap, Vec2 point);
bool edges_sweep(const Gap *gap, Vec2 delta, double tolerance, Impact *impact);
double edges_closest_approach(const Gap *gap, Vec2 delta);
Vec2 edges_contact_point(const Shape *a, const Shape *b, Vec2 normal);

static inline void gap_between(Gap *gap, Shape mover, Shape obstacle) {
    gap->box = rounded_difference(mover, obstacle);
    gap->count = 0;
    if (mover.hull || obstacle.hull) gap_trace(gap, &mover, &obstacle);
}

/* With the mover at the offset `point`. */
static inline Separation gap_separation(const Gap *gap, Vec2 point) {
    return gap->count ? edges_separation(gap, point) : rounded_separation(&gap->box, point);
}

/* Where the mover, going along `delta`, first touches. False if it starts, or never gets, deeper
 * inside than `tolerance`. */
static inline bool gap_sweep(const Gap *gap, Vec2 delta, double tolerance, Impact *impact) {
    return gap->count ? edges_sweep(gap, delta, tolerance, impact)
                      : rounded_sweep(&gap->box, delta, tolerance, impact);
}

/* The fraction of `delta` at which the mover, which must not enter, is nearest. The earliest, if
 * several are. */
static inline double gap_closest_approach(const Gap *gap, Vec2 delta) {
    return gap->count ? edges_closest_approach(gap, delta)
                      : rounded_closest_approach(&gap->box, delta);
}

/* Whether a normal that the functions above gave is of a face, and not of a rounded corner. */
bool gap_has_face(const Gap *gap, Vec2 normal);

/* Narrows [*enter, *leave] to the fractions of `delta` at which the mover is in a gap that has no
 * radius. */
void gap_clip(const Gap *gap, Vec2 delta, double *enter, double *leave);

static inline Separation shapes_separation(Shape a, Shape b) {
    Gap gap;
    gap_between(&gap, a, b);
    return gap_separation(&gap, (Vec2){0, 0});
}

static inline bool shapes_overlap(Shape a, Shape b) {
    return shapes_separation(a, b).distance < -tolerance_at(a.core.min);
}

/* As `gap_sweep`. */
static inline bool shapes_sweep(Shape mover, Shape obstacle, Vec2 delta, double tolerance,
                                Impact *impact) {
    Gap gap;
    gap_between(&gap, mover, obstacle);
    return gap_sweep(&gap, delta, tolerance, impact);
}

/* The room between two shapes along a normal that points from b to a. */
static inline double shapes_room(const Shape *a, const Shape *b, Vec2 normal) {
    Vec2 origin = a->core.min;
    return -shape_extent(a, origin, vec2_scale(normal, -1)) - shape_extent(b, origin, normal);
}

/* Where `a` touches `b`, given the normal from b to a. The middle, if it is a whole edge. */
static inline Vec2 shapes_contact_point(Shape a, Shape b, Vec2 normal) {
    return a.hull || b.hull ? edges_contact_point(&a, &b, normal)
                            : rounded_contact_point(a, b, normal);
}
