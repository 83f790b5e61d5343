/* Where the game's canvas is shown within a window or an image, in that output's pixels. */
#pragma once

#include <stdbool.h>

typedef struct Viewport {
    int x, y, width, height;
    float scale; /* Output pixels to a canvas pixel. */
} Viewport;

/* Centres the canvas in an output of `width` by `height`, as large as fits. If `whole`, the scale
 * is rounded down to a whole number, unless it is below 1. */
Viewport viewport_fit(int canvas_width, int canvas_height, int width, int height, bool whole);
