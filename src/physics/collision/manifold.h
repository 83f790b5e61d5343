/* Where two shapes touch, or would first touch, as a normal and one or two points. */
#pragma once

#include "physics/collision/convex.h"

/* A hull, or with no edges a circle's centre, at an offset from some origin that both share. */
typedef struct Outline {
    Hull hull;
    Vec2 offset;
    double radius; /* Zero for a hull. */
} Outline;

typedef struct Manifold {
    Vec2 normal;       /* From b to a. */
    double separation; /* Along it: the depth of an overlap, or at most the distance. */
    int count;         /* None if they only pass corner to corner. */
    Vec2 points[2];    /* On a, in order along the normal turned clockwise. */
    double gaps[2];
    bool of_a;    /* The normal is from a's outline, and not from b's. */
    bool on_face; /* And from a face of it. */
} Manifold;

/* At least one is a hull. Corners that overlap by less than `slop` slip past each other. */
void manifold_find(const Outline *a, const Outline *b, double slop, Manifold *manifold);

/* The same, against the face of b that has this normal. There are no points if it has none. */
void manifold_on_face(const Outline *a, const Outline *b, Vec2 normal, double slop,
                      Manifold *manifold);

/* Exchanges a and b. */
void manifold_flip(Manifold *manifold);
