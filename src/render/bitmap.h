/* A decoded picture, and the limits on its size. */
#pragma once

#include "core/color.h"

#define IMAGE_LARGEST_SIDE 16384
#define IMAGE_MOST_PIXELS (8192 * 8192)

typedef struct Bitmap {
    int width, height;
    Color *pixels; /* From malloc: rows from the top, with no padding. */
} Bitmap;

static inline size_t bitmap_area(const Bitmap *bitmap) {
    return (size_t)bitmap->width * (size_t)bitmap->height;
}
