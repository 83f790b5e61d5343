/* Turns image files into pixels, and pixels into PNG files.
 *
 * It reads PNG, JPEG, WebP, GIF, BMP, TGA and QOI; of an animation, the first frame. The format is
 * told by the content, except for TGA, which has no signature. Colour profiles are ignored. */
#pragma once

#include "core/text.h"
#include "render/bitmap.h"

/* The caller frees `bitmap->pixels`. `name` is used only for its extension. An image past the
 * limits is refused before its pixels are read. An error gives the cause alone, and errno is ENOMEM
 * if that is a lack of memory. */
bool image_decode(const Bytes *file, const char *name, Bitmap *bitmap, Error *error);

/* A PNG file with alpha, for the caller to free. Its `data` is NULL if malloc fails. */
Bytes image_encode_png(const Color *pixels, int width, int height);

/* Writes an opaque PNG, ignoring alpha. An error names the file. */
bool image_write_png(const char *path, const Color *pixels, int width, int height, Error *error);
