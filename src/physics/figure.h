/* What a world keeps for a body that has extras, in a block of its own. */
#pragma once

#include "physics/array.h"
#include "physics/hull.h"

typedef struct Figure {
    BodyExtras extras; /* First, so that a def's extras are its figure. */
    Bulk bulk;         /* The centroid is from the pivot, unturned. */
    Vec2 pivot;        /* From the body's position to what it turns about. */
    double swing;      /* From the pivot to the farthest corner; zero for a circle. */
    Hull unturned;     /* From the pivot. A circle has no edges. */

    /* As the angle makes them. */
    Vec2 axis;
    Vec2 centre; /* Of mass, from the body's position. */
    Aabb box;    /* Around the hull, likewise. */
    Hull hull;   /* It has no edges unless the body is a polygon or a turned box. */

    double turn;         /* That goes with its `motion`; or, early in a step, that is planned. */
    double first_spin;   /* With which it began the last step. */
    float back_turn;     /* That goes with its `back`. */
    uint32_t rider_slot; /* Like the body's `slot`, for those that it has carried already. */
    uint32_t bytes;
    Edge room[]; /* The turned edges, the unturned ones, then the points. */
} Figure;

/* NULL if the def, which is a world's own, has no extras. */
static inline Figure *def_figure(const BodyDef *def) {
    return (Figure *)def->extras;
}

/* Whether a body needs a figure: its extras are not the defaults, or it rotates. */
bool def_needs_figure(const BodyDef *def);

/* Whether two defs have the same outline when unturned. */
bool defs_share_outline(const BodyDef *a, const BodyDef *b);

/* NULL if there is no memory. */
Figure *figure_create(Pool *pool, const BodyDef *def);

/* `figure` may be NULL. */
void figure_destroy(Pool *pool, Figure *figure);
void figure_set_angle(Figure *figure, double angle);
