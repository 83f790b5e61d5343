/* Turns what a game describes, such as a concave polygon or a chain, into convex pieces. */
#pragma once

#include "physics/state.h"

/* A body's own outline, or that of a part. */
typedef struct OutlineDef {
    ShapeKind kind;
    Vec2 size;
    const Vec2 *points;
    int point_count;
    bool loop;
    Vec2 offset;  /* From the body's pivot to its own, when the body is unturned. */
    double angle; /* Relative to the body. */
} OutlineDef;

OutlineDef outline_of_body(const BodyDef *body);
OutlineDef outline_of_part(const BodyDef *body, const PartDef *part);
bool outlines_are_equal(const OutlineDef *a, const OutlineDef *b);

/* Fills `World.built` with a Geometry for each piece. The caller makes shapes of them, or calls
 * `geometry_discard_built`. False, with the list empty, if there is no memory. */
bool geometry_build(World *world, const OutlineDef *outline);
void geometry_discard_built(World *world);

/* Moves a piece relative to its body's pivot. */
void geometry_shift(Geometry *geometry, Vec2 by);

/* Writes its `edges` for a body with that centroid. Returns how far it reaches from there. */
double geometry_centre_on(Geometry *geometry, Vec2 centroid);

/* `geometry` may be NULL. */
void geometry_free(Pool *pool, Geometry *geometry);
