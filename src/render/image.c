#include "render/image.h"

#include "assets/assets.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void clear_color(Bitmap *bitmap, uint32_t rgb) {
    Color key = {(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb, 255};
    for (size_t i = 0; i < bitmap_area(bitmap); i++) {
        if (memcmp(&bitmap->pixels[i], &key, sizeof key) == 0) bitmap->pixels[i] = (Color){0};
    }
}

/* Filtering mixes in the colour of transparent pixels, which is usually black and shows as a dark
 * edge. So each one that borders the picture takes its neighbour's colour. */
static void bleed_edges(Bitmap *bitmap) {
    int width = bitmap->width;
    for (ptrdiff_t y = 0; y < bitmap->height; y++) {
        Color *row = bitmap->pixels + y * width;
        const Color *above = y > 0 ? row - width : row;
        const Color *below = y + 1 < bitmap->height ? row + width : row;
        for (int x = 0; x < width; x++) {
            if (row[x].a) continue;
            Color near[] = {above[x], below[x], row[x - (x > 0)], row[x + (x + 1 < width)]};
            for (int i = 0; i < 4; i++) {
                if (near[i].a) row[x] = (Color){near[i].r, near[i].g, near[i].b, 0};
            }
        }
    }
}

static bool decode_file(Assets *assets, const Asset *asset, const Bytes *file, Bitmap *bitmap,
                        Error *error) {
    Error cause;
    bool decoded = image_decode(file, asset->name, bitmap, &cause);
    if (!decoded && errno == ENOMEM && assets_evict_unused(assets))
        decoded = image_decode(file, asset->name, bitmap, &cause);
    if (!decoded) return error_set(error, "%s: %s", asset->name, cause.message);
    if (asset->variant) clear_color(bitmap, asset->variant & 0xffffff);
    bleed_edges(bitmap);
    return true;
}

static void *decode(Assets *assets, Asset *asset, Error *error) {
    Bytes file;
    if (!asset_read(assets, asset, asset->name, &file, error)) return NULL;
    Bitmap bitmap;
    bool decoded = decode_file(assets, asset, &file, &bitmap, error);
    bytes_free(&file);
    if (!decoded) return NULL;
    Image *image = malloc(sizeof *image);
    if (!image) {
        free(bitmap.pixels);
        error_set(error, "%s: out of memory", asset->name);
        return NULL;
    }
    *image = (Image){bitmap.width, bitmap.height};
    assets_cache(assets, asset, bitmap.pixels, bitmap_area(&bitmap) * sizeof(Color));
    return image;
}

const AssetType image_asset = {decode, free};

/* Drawing must not change what the game sees, so this leaves the image's size and version alone. If
 * the file has been saved meanwhile, assets_refresh will bring those up to date. */
static bool decode_again(Assets *assets, Asset *asset, Error *error) {
    Bytes file;
    Error cause;
    if (folder_read(assets->folder, asset->name, &file, &cause) != READ_OK)
        return error_set(error, "%s: %s", asset->name, cause.message);
    Bitmap bitmap;
    bool decoded = decode_file(assets, asset, &file, &bitmap, error);
    bytes_free(&file);
    if (!decoded) return false;
    const Image *image = asset->data;
    if (bitmap.width != image->width || bitmap.height != image->height) {
        free(bitmap.pixels);
        return error_set(error, "%s: its size has changed since it was loaded", asset->name);
    }
    assets_cache(assets, asset, bitmap.pixels, bitmap_area(&bitmap) * sizeof(Color));
    return true;
}

const Color *image_pixels(Assets *assets, AssetId id) {
    Asset *asset = assets_at(assets, id);
    Error error;
    if (!asset->cached && !asset->problem && !decode_again(assets, asset, &error)) {
        fprintf(stderr, "%s\n", error.message);
        asset->problem = strdup(error.message);
    }
    return asset->cached;
}
