/* Paints pictures that are not upright. SDL would round their corners and sizes to whole pixels,
 * which makes the letters of a word wobble, and leaves cracks between tiles. Private to
 * src/render/sdl. */
#pragma once

#include "render/sdl/target.h"

typedef struct TurnedPicture {
    const Color *pixels; /* The top-left one. */
    int stride;          /* From one row to the next, in pixels. */
    int width, height;
    Vec2 origin;       /* Where the top-left corner lands, in output pixels. */
    Vec2 right, down;  /* The whole top edge and left edge. */
    bool sharp;        /* Take the nearest pixel, and do not filter. */
    bool smooth_edges; /* Pixels that it partly covers are partly painted. */
    Color tint;
} TurnedPicture;

void paint_turned(const Target *target, const TurnedPicture *picture);
