/* Where two convex shapes touch, or would first touch, as a normal and one or two points. This is
 * the scalar version, in doubles. dynamics/kernels/collide.h does the same for eight pairs at once.
 */
#pragma once

#include "physics/collision/convex.h"

/* A hull, or with no edges a point, at an offset from some origin, with a radius around it. */
typedef struct Outline {
    Hull hull;
    Vec2 offset;
    double radius;
} Outline;

typedef struct Manifold {
    Vec2 normal;       /* From b to a. */
    double separation; /* Along it: the depth of an overlap, or at most the distance. */
    int count;         /* Zero if two sharp shapes only pass corner to corner. */
    Vec2 points[2];    /* On a's surface, in order along the normal turned clockwise. */
    double gaps[2];
    bool of_a;    /* The normal comes from a's outline, and not from b's. */
    bool on_face; /* It is that of a face, and not of a rounded corner. */
} Manifold;

/* The offsets are from the same origin. Corners that overlap by less than `slop` slip past each
 * other. */
void manifold_find(const Outline *a, const Outline *b, double slop, Manifold *manifold);

/* The same, against the face of b that has this normal. There are no points if it has none. */
void manifold_on_face(const Outline *a, const Outline *b, Vec2 normal, double slop,
                      Manifold *manifold);
