#include "render/image.h"

#include "core/bytes.h"

#include <SDL_image.h>
#include <stdlib.h>
#include <string.h>

typedef struct Header {
    const char *format; /* As SDL_image names it. */
    uint32_t width, height;
    bool whole;
} Header;

static Header read_png_header(const unsigned char *bytes, size_t size) {
    Header header = {.format = "PNG"};
    if (size < 24) return header;
    header.width = big_endian(bytes + 16, 4);
    header.height = big_endian(bytes + 20, 4);
    for (size_t at = 8; at + 12 <= size && !header.whole;
         at += 12 + (size_t)big_endian(bytes + at, 4)) {
        header.whole = memcmp(bytes + at + 4, "IEND", 4) == 0;
    }
    return header;
}

static Header read_jpeg_header(const unsigned char *bytes, size_t size) {
    enum { FIRST_FRAME = 0xc0, LAST_FRAME = 0xcf, SCAN = 0xda, END = 0xd9 };
    Header header = {.format = "JPG"};
    size_t at = 2;
    while (at + 9 <= size && bytes[at] == 0xff && bytes[at + 1] != SCAN) {
        int marker = bytes[at + 1];
        /* Three markers within the range are tables, not frames. */
        if (marker >= FIRST_FRAME && marker <= LAST_FRAME &&
            (marker == FIRST_FRAME || marker % 4)) {
            header.height = big_endian(bytes + at + 5, 2);
            header.width = big_endian(bytes + at + 7, 2);
        }
        at += marker == 0xff ? 1 : 2 + big_endian(bytes + at + 2, 2);
    }
    for (; at + 1 < size && !header.whole; at++)
        header.whole = bytes[at] == 0xff && bytes[at + 1] == END;
    return header;
}

/* SDL_image would allocate whatever a file claims, and fills a truncated JPEG with grey. */
static bool check_header(const Bytes *file, Header *header, Error *error) {
    const unsigned char *bytes = (const unsigned char *)file->data;
    if (file->size == 0) return error_set(error, "it is empty");
    if (strncmp(file->data, "\x89PNG", 4) == 0) {
        *header = read_png_header(bytes, file->size);
    } else if (strncmp(file->data, "\xff\xd8\xff", 3) == 0) {
        *header = read_jpeg_header(bytes, file->size);
    } else {
        return error_set(error, "it is not a PNG or JPEG image");
    }
    if (header->width > IMAGE_LARGEST_SIDE || header->height > IMAGE_LARGEST_SIDE ||
        (uint64_t)header->width * header->height > (uint64_t)IMAGE_MOST_PIXELS) {
        return error_set(
            error, "it is %u by %u pixels; the limit is %d on a side, and 8192 by 8192 in all",
            header->width, header->height, IMAGE_LARGEST_SIDE);
    }
    return header->whole || error_set(error, "it is cut short");
}

static uint32_t *row_of(const SDL_Surface *surface, ptrdiff_t y) {
    return (uint32_t *)((char *)surface->pixels + y * surface->pitch);
}

static void clear_color(const SDL_Surface *surface, uint32_t rgb) {
    for (int y = 0; y < surface->h; y++) {
        uint32_t *row = row_of(surface, y);
        for (int x = 0; x < surface->w; x++) {
            if (row[x] == (rgb | 0xff000000)) row[x] = 0;
        }
    }
}

/* Filtering mixes in the colour of clear pixels, which is usually black and shows as a dark edge.
 * So each one that borders the picture takes its neighbour's colour. */
static void bleed_edges(const SDL_Surface *surface) {
    for (int y = 0; y < surface->h; y++) {
        uint32_t *row = row_of(surface, y);
        const uint32_t *above = row_of(surface, SDL_max(y - 1, 0));
        const uint32_t *below = row_of(surface, SDL_min(y + 1, surface->h - 1));
        for (int x = 0; x < surface->w; x++) {
            if (row[x] >> 24) continue;
            uint32_t near[] = {above[x], below[x], row[SDL_max(x - 1, 0)],
                               row[SDL_min(x + 1, surface->w - 1)]};
            for (int i = 0; i < 4; i++) {
                if (near[i] >> 24) row[x] = near[i] & 0xffffff;
            }
        }
    }
}

/* From a grey PNG with a clear shade, SDL_image gives pairs of grey and alpha, labelled as RGB565.
 */
static SDL_Surface *expand_grey(const SDL_Surface *stored) {
    SDL_Surface *pixels =
        SDL_CreateRGBSurfaceWithFormat(0, stored->w, stored->h, 32, SDL_PIXELFORMAT_ARGB8888);
    for (int y = 0; pixels && y < pixels->h; y++) {
        const uint8_t *pair = (const uint8_t *)stored->pixels + (ptrdiff_t)y * stored->pitch;
        for (int x = 0; x < pixels->w; x++, pair += 2)
            row_of(pixels, y)[x] = (uint32_t)pair[1] << 24 | pair[0] * 0x010101U;
    }
    return pixels;
}

static SDL_Surface *decode_pixels(const Bytes *file, Error *error) {
    Header header = {0};
    if (!check_header(file, &header, error)) return NULL;
    SDL_Surface *stored =
        IMG_LoadTyped_RW(SDL_RWFromConstMem(file->data, (int)file->size), 1, header.format);
    SDL_Surface *pixels = NULL;
    if (stored && stored->format->BytesPerPixel == 2) {
        pixels = expand_grey(stored);
    } else if (stored) {
        pixels = SDL_ConvertSurfaceFormat(stored, SDL_PIXELFORMAT_ARGB8888, 0);
    }
    if (!pixels) error_set(error, "it is damaged (%s)", SDL_GetError());
    SDL_FreeSurface(stored);
    return pixels;
}

static void *decode(Assets *assets, Asset *asset, Error *error) {
    Bytes file;
    if (!asset_read(assets, asset, asset->name, &file, error)) return NULL;
    Error cause = {"out of memory"};
    SDL_Surface *pixels = decode_pixels(&file, &cause);
    bytes_free(&file);
    Image *image = pixels ? malloc(sizeof *image) : NULL;
    if (!image) {
        SDL_FreeSurface(pixels);
        error_set(error, "%s: %s", asset->name, cause.message);
        return NULL;
    }
    if (asset->variant) clear_color(pixels, asset->variant & 0xffffff);
    bleed_edges(pixels);
    *image = (Image){pixels->w, pixels->h, pixels};
    return image;
}

static void destroy(void *data) {
    SDL_FreeSurface(((Image *)data)->pixels);
    free(data);
}

const AssetType image_asset = {decode, destroy};
