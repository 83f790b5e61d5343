/* Finds the edges by which a shape casts a shadow, and adds them to a light in a draw list. */
#pragma once

#include "render/effects.h"

#define MOST_EDGE_ENDS 2048

/* Where a level or plumb edge starts or stops along its line. */
typedef struct EdgeEnd {
    double line, along;
    bool plumb;
    int change; /* To the number of edges that run forwards, less those that run backwards. */
} EdgeEnd;

/* For the light that was the last thing recorded. Lengths are the world's. Set the first group, and
 * `end_count` to 0. */
typedef struct Shadows {
    DrawList *draw_list;
    Vec2 light;
    double radius, size; /* As in its LightRecord. */
    bool shade_bodies;   /* A shadow starts at a shape's near side, and not at its far side. */

    int end_count;
    EdgeEnd ends[MOST_EDGE_ENDS];
} Shadows;

/* The shape is all that is within `radius` of a point, a line between two points, or a polygon in
 * either winding. If it is `open` it is a line through all the points. A shape that holds the light
 * casts no shadow, so a character can carry a torch. */
void shadows_add(Shadows *shadows, const Vec2 *points, int count, double radius, bool open);

/* Call it after the last shape. Level and plumb edges are held back until then, so that those which
 * two shapes share can be left out. A wall of tiles is then lit as one piece. */
void shadows_finish(Shadows *shadows);
