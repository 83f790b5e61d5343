#include "render/image_codec.h"

#include "assets/file.h"
#include "render/codecs/codecs.h"

#include <errno.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

static bool has_at(const Bytes *file, size_t at, const char *signature) {
    size_t length = strlen(signature);
    return file->size >= at + length && memcmp(file->data + at, signature, length) == 0;
}

static ImageDecoder *choose_decoder(const Bytes *file, const char *name) {
    if (has_at(file, 0, "\x89PNG")) return decode_png;
    if (has_at(file, 0, "\xff\xd8\xff")) return decode_jpeg;
    if (has_at(file, 0, "RIFF") && has_at(file, 8, "WEBP")) return decode_webp;
    if (has_at(file, 0, "qoif")) return decode_qoi;
    if (has_at(file, 0, "BM")) return decode_bmp;
    const char *extension = strrchr(name, '.');
    bool tga = extension && (strcmp(extension, ".tga") == 0 || strcmp(extension, ".TGA") == 0);
    return tga || has_at(file, 0, "GIF8") ? decode_with_stb : NULL;
}

bool image_decode(const Bytes *file, const char *name, Bitmap *bitmap, Error *error) {
    *bitmap = (Bitmap){0};
    errno = 0;
    if (file->size == 0) return error_set(error, "it is empty");
    ImageDecoder *decoder = choose_decoder(file, name);
    if (!decoder)
        return error_set(error, "it is not a PNG, JPEG, WebP, GIF, BMP, TGA or QOI image");
    if (decoder(file, bitmap, error)) return true;
    /* Each library words a failed malloc in its own way, and some not at all. */
    bool out_of_memory = errno == ENOMEM;
    free(bitmap->pixels);
    if (out_of_memory) {
        error_set(error, "out of memory (its %d by %d pixels need %zu MiB)", bitmap->width,
                  bitmap->height, (bitmap_area(bitmap) * sizeof(Color) + 0xfffff) >> 20);
    }
    *bitmap = (Bitmap){0};
    errno = out_of_memory ? ENOMEM : 0;
    return false;
}

static Bytes encode_png(const void *pixels, int width, int height, png_uint_32 format) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)width,
                       .height = (png_uint_32)height,
                       .format = format};
    Bytes file = {.size = PNG_IMAGE_PNG_SIZE_MAX(image)};
    file.data = malloc(file.size);
    if (!file.data ||
        !png_image_write_to_memory(&image, file.data, &file.size, false, pixels, 0, NULL))
        bytes_free(&file);
    return file;
}

Bytes image_encode_png(const Color *pixels, int width, int height) {
    return encode_png(pixels, width, height, PNG_FORMAT_RGBA);
}

bool image_write_png(const char *path, const Color *pixels, int width, int height, Error *error) {
    size_t area = (size_t)width * (size_t)height;
    uint8_t(*rgb)[3] = malloc(area * sizeof *rgb);
    for (size_t i = 0; rgb && i < area; i++) memcpy(rgb[i], &pixels[i], sizeof *rgb);
    Bytes file = rgb ? encode_png(rgb, width, height, PNG_FORMAT_RGB) : (Bytes){0};
    Error cause = {"out of memory"};
    bool written = file.data && file_replace(path, &file, 1, false, &cause);
    bytes_free(&file);
    free(rgb);
    return written || error_set(error, "%s: %s", path, cause.message);
}
