/* Where a canvas lies within a larger or smaller output, in the output's pixels. */
#pragma once

#include <stdbool.h>

typedef struct Viewport {
    int x, y, width, height;
    float scale; /* Output pixels to a canvas pixel. */
} Viewport;

/* As large as fits, centred. `whole` keeps the scale a whole number, unless that cannot fit. */
Viewport viewport_fit(int canvas_width, int canvas_height, int width, int height, bool whole);
