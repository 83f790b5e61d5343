/* PNG, through libpng. Its simplified reader is not used, as that would apply the file's gamma. */
#include "render/codecs/codecs.h"

#include <png.h>
#include <string.h>

typedef struct PngSource {
    const Bytes *file;
    size_t at;
    bool cut_short, has_all_pixels;
    Error *error;
} PngSource;

static void read_bytes(png_structp png, png_bytep bytes, size_t size) {
    PngSource *source = png_get_io_ptr(png);
    source->cut_short = size > source->file->size - source->at;
    if (source->cut_short) png_error(png, CUT_SHORT);
    memcpy(bytes, source->file->data + source->at, size);
    source->at += size;
}

static void on_error(png_structp png, png_const_charp message) {
    const PngSource *source = png_get_error_ptr(png);
    error_set(source->error, source->cut_short ? "%s" : "it is damaged (%s)", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
    (void)png, (void)message;
}

static bool read_pixels(png_structp png, png_infop info, PngSource *source, Bitmap *bitmap) {
    /* Some programs write bad chunks after the pixels. Only a missing end counts there, since that
     * is how a file looks while it is being saved. */
    if (setjmp(png_jmpbuf(png))) return source->has_all_pixels && !source->cut_short;
    png_set_read_fn(png, source, read_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* Ours give a better message. */
    png_read_info(png, info);
    if (!bitmap_set_size(bitmap, png_get_image_width(png, info), png_get_image_height(png, info),
                         source->error) ||
        !bitmap_allocate(bitmap, source->error)) {
        return false;
    }
    png_set_expand(png);
    png_set_strip_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    while (passes-- > 0) {
        for (ptrdiff_t y = 0; y < bitmap->height; y++)
            png_read_row(png, (png_bytep)(bitmap->pixels + y * bitmap->width), NULL);
    }
    source->has_all_pixels = true;
    png_read_end(png, NULL);
    return true;
}

bool decode_png(const Bytes *file, Bitmap *bitmap, Error *error) {
    PngSource source = {file, .error = error};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &source, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    bool decoded =
        info ? read_pixels(png, info, &source, bitmap) : error_set(error, "out of memory");
    png_destroy_read_struct(&png, &info, NULL);
    return decoded;
}
