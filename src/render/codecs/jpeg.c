/* JPEG, through libjpeg-turbo, which leaves CMYK and the camera's orientation to its caller. */
#include "render/codecs/codecs.h"

#include "core/bytes.h"

#include <setjmp.h>
#include <stdio.h> /* jpeglib.h needs it first. */
#include <string.h>

#include <jerror.h>
#include <jpeglib.h>

typedef struct JpegReader {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    jmp_buf escape;
    Error *error;
    int orientation;
} JpegReader;

static void on_error(j_common_ptr jpeg) {
    JpegReader *reader = jpeg->client_data;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    error_set(reader->error, "it is damaged (%s)", message);
    longjmp(reader->escape, 1);
}

/* At the end of a truncated file libjpeg only warns, and fills the rest with grey. */
static void on_message(j_common_ptr jpeg, int level) {
    JpegReader *reader = jpeg->client_data;
    if (level >= 0 || jpeg->err->msg_code != JWRN_JPEG_EOF) return;
    error_set(reader->error, CUT_SHORT);
    longjmp(reader->escape, 1);
}

/* An unsigned number in Exif's TIFF structure, or 0 if it lies past the end. */
static uint32_t tiff_number(const uint8_t *tiff, size_t size, size_t at, int length) {
    if (at > size || size - at < (size_t)length) return 0;
    return (tiff[0] == 'M' ? big_endian : little_endian)(tiff + at, length);
}

/* Exif's Orientation tag, from 1 to 8. libexif would add over 300 KB to every player for it. */
static int find_orientation(const struct jpeg_decompress_struct *jpeg) {
    enum { SIGNATURE = 6, ENTRY = 12, ORIENTATION_TAG = 0x112, UPRIGHT = 1 };
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next) {
        if (marker->data_length < SIGNATURE || memcmp(marker->data, "Exif", 5) != 0) continue;
        const uint8_t *tiff = marker->data + SIGNATURE;
        size_t size = marker->data_length - SIGNATURE, at = tiff_number(tiff, size, 4, 4);
        uint32_t count = tiff_number(tiff, size, at, 2);
        for (at += 2; count > 0; count--, at += ENTRY) {
            if (tiff_number(tiff, size, at, 2) != ORIENTATION_TAG) continue;
            uint32_t value = tiff_number(tiff, size, at + 8, 2);
            return value >= 1 && value <= 8 ? (int)value : UPRIGHT;
        }
    }
    return UPRIGHT;
}

/* Adobe's programs, which write nearly all such files, store each ink inverted. */
static void cmyk_to_rgb(Bitmap *bitmap, bool inverted) {
    int flip = inverted ? 0 : 255;
    for (size_t i = 0; i < bitmap_area(bitmap); i++) {
        Color ink = bitmap->pixels[i];
        int light = ink.a ^ flip;
        bitmap->pixels[i] = (Color){(uint8_t)(((ink.r ^ flip) * light + 127) / 255),
                                    (uint8_t)(((ink.g ^ flip) * light + 127) / 255),
                                    (uint8_t)(((ink.b ^ flip) * light + 127) / 255), 255};
    }
}

static bool turn_upright(Bitmap *bitmap, int orientation, Error *error) {
    if (orientation == 1) return true;
    bool transposed = orientation >= 5;
    bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
    bool from_bottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    Bitmap stored = *bitmap, shown = {transposed ? stored.height : stored.width,
                                      transposed ? stored.width : stored.height, NULL};
    if (!bitmap_allocate(&shown, error)) return false;
    Color *to = shown.pixels;
    for (int y = 0; y < shown.height; y++) {
        for (int x = 0; x < shown.width; x++) {
            ptrdiff_t column = transposed ? y : x, row = transposed ? x : y;
            if (from_right) column = stored.width - 1 - column;
            if (from_bottom) row = stored.height - 1 - row;
            *to++ = stored.pixels[row * stored.width + column];
        }
    }
    free(stored.pixels);
    *bitmap = shown;
    return true;
}

static bool read_pixels(JpegReader *reader, const Bytes *file, Bitmap *bitmap) {
    struct jpeg_decompress_struct *jpeg = &reader->jpeg;
    if (setjmp(reader->escape)) return false;
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, (const unsigned char *)file->data, file->size);
    jpeg_save_markers(jpeg, JPEG_APP0 + 1, 0xffff);
    jpeg_read_header(jpeg, TRUE);
    reader->orientation = find_orientation(jpeg);
    if (!bitmap_set_size(bitmap, jpeg->image_width, jpeg->image_height, reader->error) ||
        !bitmap_allocate(bitmap, reader->error)) {
        return false;
    }
    jpeg->out_color_space = jpeg->num_components == 4 ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row = (JSAMPROW)(bitmap->pixels + (size_t)jpeg->output_scanline * bitmap->width);
        jpeg_read_scanlines(jpeg, &row, 1);
    }
    if (jpeg->out_color_space == JCS_CMYK) cmyk_to_rgb(bitmap, jpeg->saw_Adobe_marker);
    jpeg_finish_decompress(jpeg);
    return true;
}

bool decode_jpeg(const Bytes *file, Bitmap *bitmap, Error *error) {
    JpegReader reader = {.error = error};
    reader.jpeg.client_data = &reader;
    reader.jpeg.err = jpeg_std_error(&reader.errors);
    reader.errors.error_exit = on_error;
    reader.errors.emit_message = on_message;
    bool decoded = read_pixels(&reader, file, bitmap);
    jpeg_destroy_decompress(&reader.jpeg);
    return decoded && turn_upright(bitmap, reader.orientation, error);
}
