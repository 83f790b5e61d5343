/* Makes shapes that adjoin act as one slab, for a mover that is partly inside them.
 *
 * From outside, the seam between two tiles cannot be reached. But a character that has grown into a
 * ceiling, or is halfway up through a row of one-way tiles, meets the side of the next tile. */
#pragma once

#include "physics/character/mover_types.h"

/* One of a mover's shapes, which overlaps something. */
typedef struct Intruder {
    const Mover *mover;
    const Shape *own;
    Convex convex;
} Intruder;

/* Whether the surface of `other` with this normal lies within a slab that the intruder is in
 * already. That is so if the intruder overlaps a neighbour of `other`, sticks out through one of
 * that neighbour's faces, and `other` lies wholly behind that face. */
bool is_seam(const Intruder *intruder, const Shape *other, Vec2 normal);

/* Finds the normal of the surface through which the intruder has entered a solid. It is the
 * shortest way out that is no seam, and is less than half of the intruder's own size that way.
 * False if there is none, so that the intruder is buried. On entry, `normal` is the shortest way
 * out. */
bool find_way_out(const Intruder *intruder, const Shape *other, Vec2 *normal);
