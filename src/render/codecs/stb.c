/* GIF and TGA, through stb_image. */
#include "render/codecs/codecs.h"

#include <stb_image.h>
#include <string.h>

/* stb_image reads zeros past the end of a file, and says nothing. So it is given the file through
 * callbacks, which notice. */
typedef struct StbSource {
    const Bytes *file;
    size_t at;
    const char *buffer; /* Its own, which it tries to fill whether or not it needs that much. */
    bool cut_short;
} StbSource;

static size_t advance(StbSource *source, int wanted) {
    size_t left = source->file->size - source->at;
    size_t size = (size_t)wanted < left ? (size_t)wanted : left;
    source->at += size;
    return size;
}

static int read_bytes(void *context, char *bytes, int wanted) {
    StbSource *source = context;
    if (!source->buffer) source->buffer = bytes;
    const char *from = source->file->data + source->at;
    int size = (int)advance(source, wanted);
    memcpy(bytes, from, (size_t)size);
    if (size < (bytes == source->buffer ? 1 : wanted)) source->cut_short = true;
    return size;
}

static void skip_bytes(void *context, int count) {
    advance(context, count);
}

static int is_at_end(void *context) {
    const StbSource *source = context;
    return source->at == source->file->size;
}

bool decode_with_stb(const Bytes *file, Bitmap *bitmap, Error *error) {
    int width, height;
    if (!stbi_info_from_memory((const stbi_uc *)file->data, (int)file->size, &width, &height, NULL))
        return error_set(error, "it is damaged");
    if (!bitmap_set_size(bitmap, (uint32_t)width, (uint32_t)height, error)) return false;
    StbSource source = {.file = file};
    stbi_io_callbacks callbacks = {read_bytes, skip_bytes, is_at_end};
    int channels;
    bitmap->pixels = (Color *)stbi_load_from_callbacks(&callbacks, &source, &width, &height,
                                                       &channels, sizeof(Color));
    if (source.cut_short) return error_set(error, CUT_SHORT);
    if (!bitmap->pixels) return error_set(error, "it is damaged (%s)", stbi_failure_reason());
    return bitmap_set_size(bitmap, (uint32_t)width, (uint32_t)height, error);
}
