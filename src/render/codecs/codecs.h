/* One decoder for each library that reads images. Private to image_codec.c. */
#pragma once

#include "core/text.h"
#include "render/bitmap.h"

#include <stdlib.h>

#define CUT_SHORT "it is cut short"

/* `bitmap` starts as zero. The caller frees its pixels, even after a failure. */
typedef bool ImageDecoder(const Bytes *file, Bitmap *bitmap, Error *error);

ImageDecoder decode_png, decode_jpeg, decode_webp, decode_bmp, decode_qoi;
ImageDecoder decode_with_stb; /* GIF and TGA. */

/* Sets the size that a file's header claims, if it is within the limits. */
static inline bool bitmap_set_size(Bitmap *bitmap, uint32_t width, uint32_t height, Error *error) {
    if (width > IMAGE_LARGEST_SIDE || height > IMAGE_LARGEST_SIDE ||
        (uint64_t)width * height > (uint64_t)IMAGE_MOST_PIXELS) {
        return error_set(
            error, "it is %u by %u pixels; the limit is %d on a side, and 8192 by 8192 in all",
            width, height, IMAGE_LARGEST_SIDE);
    }
    if (width == 0 || height == 0) return error_set(error, "it is damaged (it has no pixels)");
    bitmap->width = (int)width;
    bitmap->height = (int)height;
    return true;
}

static inline bool bitmap_allocate(Bitmap *bitmap, Error *error) {
    bitmap->pixels = malloc(bitmap_area(bitmap) * sizeof(Color));
    if (!bitmap->pixels) error_set(error, "out of memory");
    return bitmap->pixels != NULL;
}
