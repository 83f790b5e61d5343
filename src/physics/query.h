/* Asks a world what overlaps an area, and what touches what. */
#pragma once

#include "physics/types.h"

/* Each gives the overlapping bodies in creation order, without the bounds. A body counts if its own
 * outline or one of its parts both overlaps and passes the filter. */
BodyList world_query_rect(World *world, Vec2 position, Vec2 size, Filter filter);
BodyList world_query_circle(World *world, Vec2 centre, double radius, Filter filter);

/* Where another solid presses on a body. */
typedef struct BodyTouch {
    BodyId body;           /* The other one. */
    PartId part, own_part; /* Of the other body, and of this one. */
    Vec2 point;
    Vec2 normal; /* Of the other body's surface, so it points towards this one. */
    double force;
} BodyTouch;

/* Visits the touches of a body, asleep or not. `visit` must not change the world. */
void body_visit_touches(World *world, BodyId id,
                        void (*visit)(void *context, const BodyTouch *touch), void *context);

/* The last two are for tools. They do not change the world or allocate, and `visit` must not. */

/* Visits each point where two solids press on each other, asleep or not. The normal points towards
 * the older body. */
void world_visit_contacts(const World *world, void (*visit)(void *context, Vec2 point, Vec2 normal),
                          void *context);

/* Visits the broad phase's cells that meet a rectangle and hold some shape's top-left corner. Cells
 * come in several sizes, which overlap. */
void world_visit_cells(const World *world, Vec2 position, Vec2 size,
                       void (*visit)(void *context, Vec2 position, Vec2 size), void *context);
