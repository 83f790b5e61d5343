/* PNG and JPEG pictures, as assets. */
#pragma once

#include "assets/assets.h"

#define IMAGE_LARGEST_SIDE 16384
#define IMAGE_MOST_PIXELS (8192 * 8192)

/* The variant that makes one colour, 0xrrggbb, clear. */
#define IMAGE_COLOR_KEY(rgb) ((uint32_t)1 << 24 | (rgb))

typedef struct Image {
    int width, height;
    struct SDL_Surface *pixels; /* ARGB8888. */
} Image;

extern const AssetType image_asset;

static inline const Image *image_of(const Assets *assets, AssetId id) {
    return assets_at(assets, id)->data;
}
