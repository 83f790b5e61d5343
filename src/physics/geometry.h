/* The geometry of a body that is more than an upright box or a circle that never rotates: its hull,
 * mass data and rotation. It is a separate block, so that simple bodies stay small. */
#pragma once

#include "physics/array.h"
#include "physics/collision/hull.h"

typedef struct Geometry {
    BodyExtras extras;  /* First, so that a def's extras are its figure. */
    MassData mass_data; /* The centroid is from the pivot, unturned. */
    Vec2 pivot;         /* From the body's position to what it turns about. */
    double swing;       /* From the pivot to the farthest corner; zero for a circle. */
    Hull unturned;      /* From the pivot. A circle has no edges. */

    /* As the angle makes them. */
    Vec2 axis;
    Vec2 centre; /* Of mass, from the body's position. */
    Aabb box;    /* Around the hull, likewise. */
    Hull hull;   /* It has no edges unless the body is a polygon or a turned box. */

    double turn;         /* That goes with its `motion`; or, early in a step, that is planned. */
    double first_spin;   /* With which it began the last step. */
    float back_turn;     /* The angle at the start of the tick, less the present one. */
    uint32_t rider_slot; /* Like the body's `slot`, for those that it has carried already. */
    uint32_t bytes;
    Edge room[]; /* The turned edges, the unturned ones, then the points. */
} Geometry;

/* NULL if the def, which is a world's own, has no extras. */
static inline Geometry *def_geometry(const BodyDef *def) {
    return (Geometry *)def->extras;
}

/* Whether a body needs a figure: its extras are not the defaults, or it rotates. */
bool def_needs_geometry(const BodyDef *def);

/* Whether two defs have the same outline when unturned. */
bool defs_share_outline(const BodyDef *a, const BodyDef *b);

/* NULL if there is no memory. */
Geometry *geometry_create(Pool *pool, const BodyDef *def);

/* `geometry` may be NULL. */
void geometry_destroy(Pool *pool, Geometry *geometry);
void geometry_set_angle(Geometry *geometry, double angle);
