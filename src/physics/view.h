/* What drawing and the tools read of a world. Nothing here changes the world or allocates, and the
 * `visit` functions must not either.
 *
 * `alpha` interpolates between ticks: 0 gives a body as it began this tick, and 1 as it is now. */
#pragma once

#include "physics/types.h"

Vec2 body_draw_position(const World *world, BodyId id, double alpha);
double body_draw_angle(const World *world, BodyId id, double alpha);

/* A body's own outline or one of its parts, in world coordinates.
 *
 * A circle is one point and a capsule two, each with a radius around them. A box or polygon is its
 * corners, in either winding, and may be concave. A chain is an open line: a loop repeats its first
 * point at the end, and a long chain comes in several runs that share their end points. */
typedef struct DrawnOutline {
    PartId part;
    ShapeKind kind;
    const Vec2 *points;
    int count;
    double radius;
    Color color;
    uint8_t layer;
    bool hidden, sensor;
} DrawnOutline;

typedef void DrawnOutlineVisitor(void *context, const DrawnOutline *outline);

/* Visits the body's own outline, and then its parts in creation order. */
void body_visit_outlines(const World *world, BodyId id, double alpha, DrawnOutlineVisitor *visit,
                         void *context);

/* Writes the corners of a convex polygon that stands for the whole body, clockwise, and returns how
 * many there are. It is exact for a box or a convex polygon, and follows any other body roughly. A
 * lone circle gives none. */
int body_outline(const World *world, BodyId id, double alpha, Vec2 corners[POINT_LIMIT]);

/* Whether a kinematic body was moved, pushed or carried in that tick, which is the latest. */
bool body_was_moved(const World *world, BodyId id, uint32_t tick);

/* In creation order, without the bounds. */
void world_visit_bodies(const World *world, void (*visit)(void *context, BodyId id), void *context);
