/* Where the game's screen is shown within a window or an image, in that output's pixels. */
#pragma once

#include <stdbool.h>

typedef struct Viewport {
    int x, y, width, height;
    float scale; /* Output pixels to a screen pixel. */
} Viewport;

/* Centres the screen in an output of `width` by `height`, as large as fits. If `whole`, the scale
 * is rounded down to a whole number, unless it is below 1. */
Viewport viewport_fit(int screen_width, int screen_height, int width, int height, bool whole);
