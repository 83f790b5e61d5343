/* BMP, through SDL, which unlike stb_image reads the run-length encoded kinds too. */
#include "render/codecs/codecs.h"

#include "core/bytes.h"

#include <SDL.h>

enum { FILE_SIZE = 2, HEADER_SIZE = 14, WIDTH = 18, SMALLEST_FILE = 26, OLD_HEADER = 12 };

/* SDL has no call that gives the size without decoding. */
static bool read_size(const unsigned char *bytes, Bitmap *bitmap, Error *error) {
    int length = little_endian(bytes + HEADER_SIZE, 4) == OLD_HEADER ? 2 : 4;
    uint32_t height = little_endian(bytes + WIDTH + length, length);
    if (height > INT32_MAX) height = -height; /* The rows are stored from the top down. */
    return bitmap_set_size(bitmap, little_endian(bytes + WIDTH, length), height, error);
}

bool decode_bmp(const Bytes *file, Bitmap *bitmap, Error *error) {
    const unsigned char *bytes = (const unsigned char *)file->data;
    if (file->size < SMALLEST_FILE) return error_set(error, CUT_SHORT);
    if (!read_size(bytes, bitmap, error) || !bitmap_allocate(bitmap, error)) return false;
    SDL_Surface *stored = SDL_LoadBMP_RW(SDL_RWFromConstMem(bytes, (int)file->size), true);
    SDL_Surface *rgba =
        SDL_CreateRGBSurfaceWithFormatFrom(bitmap->pixels, bitmap->width, bitmap->height, 32,
                                           bitmap->width * 4, SDL_PIXELFORMAT_RGBA32);
    bool decoded = stored && rgba && SDL_SetSurfaceBlendMode(stored, SDL_BLENDMODE_NONE) == 0 &&
                   SDL_BlitSurface(stored, NULL, rgba, NULL) == 0;
    SDL_FreeSurface(stored);
    SDL_FreeSurface(rgba);
    if (decoded) return true;
    if (little_endian(bytes + FILE_SIZE, 4) > file->size) return error_set(error, CUT_SHORT);
    return error_set(error, "it is damaged (%s)", SDL_GetError());
}
