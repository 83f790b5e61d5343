/* The table of which outlines are inside which sensors. An overlap is found by its pair of
 * outlines, or from either body. Its index is good until it is removed. */
#pragma once

#include "physics/state.h"

/* The overlap of the outlines that two shapes belong to, or NULL. */
Overlap *overlap_find(const World *world, const Shape *a, const Shape *b);

/* NULL if there is no memory. */
Overlap *overlap_add(World *world, ShapeId a, ShapeId b);
void overlap_remove(World *world, uint32_t index);

/* The overlap of `body` after this one, or NO_INDEX. */
static inline uint32_t overlap_next(const Overlap *overlap, BodyId body) {
    return overlap->next[overlap->bodies[1] == body];
}

void overlaps_free(World *world);
