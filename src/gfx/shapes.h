/* Turns rectangles, circles and lines into quads. Private to src/gfx. */
#pragma once

#include "gfx/batch.h"
#include "gfx/canvas.h"

/* Where marks are being painted. */
typedef struct Target {
    Batch *batch;
    float scale;         /* Output pixels to a canvas pixel. */
    float width, height; /* In output pixels. */
    bool hard_edges;     /* No smoothing, for pixel art. */
} Target;

void paint_rect(const Target *target, const Mark *mark);
void paint_circle(const Target *target, const Mark *mark);
void paint_line(const Target *target, const Mark *mark);
