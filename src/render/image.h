/* Pictures from the game's files, as assets. image_codec.h lists the formats.
 *
 * An image's size is always known. Its pixels are in the asset cache (assets/cache.h), which may
 * evict them; they are then decoded again when they are next asked for. */
#pragma once

#include "assets/assets.h"
#include "assets/cache.h"
#include "render/image_codec.h"

/* The variant that makes one colour, 0xrrggbb, transparent. */
#define IMAGE_COLOR_KEY(rgb) ((uint32_t)1 << 24 | (rgb))

typedef struct Image {
    int width, height;
} Image;

extern const AssetType image_asset;

static inline const Image *image_of(const Assets *assets, AssetId id) {
    return assets_at(assets, id)->data;
}

/* The image's rows, from the top and with no padding. They last until another image is decoded or,
 * after assets_use, until the frame ends. NULL if they were evicted and the file can no longer be
 * decoded; that is reported once on standard error, and left in the asset's `problem`. */
const Color *image_pixels(Assets *assets, AssetId id);
