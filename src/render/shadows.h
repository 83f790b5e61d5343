/* Finds the edges by which a shape casts a shadow, and adds them to a light in a draw list. */
#pragma once

#include "render/effects.h"

/* The light that was the last thing recorded. Lengths are the world's. */
typedef struct Shadows {
    DrawList *draw_list;
    Vec2 light;
    double radius, size; /* As in its LightRecord. */
    bool shade_bodies;   /* A shadow starts at a shape's near side, and not at its far side. */
} Shadows;

/* The shape is all that is within `radius` of a point, a line between two points, or a polygon in
 * either winding. If it is `open` it is a line through all the points. A shape that holds the light
 * casts no shadow, so a character can carry a torch. */
void shadows_add(const Shadows *shadows, const Vec2 *points, int count, double radius, bool open);
