/* QOI, through its reference library. That is a header alone, and has no call that gives an image's
 * size without decoding it, or that notices a truncated file. */
#include "render/codecs/codecs.h"

#include "core/bytes.h"

#define QOI_IMPLEMENTATION
#define QOI_NO_STDIO
#include <qoi.h>

bool decode_qoi(const Bytes *file, Bitmap *bitmap, Error *error) {
    const unsigned char *bytes = (const unsigned char *)file->data;
    if (file->size < QOI_HEADER_SIZE + sizeof qoi_padding) return error_set(error, CUT_SHORT);
    if (!bitmap_set_size(bitmap, big_endian(bytes + 4, 4), big_endian(bytes + 8, 4), error))
        return false;
    if (memcmp(bytes + file->size - sizeof qoi_padding, qoi_padding, sizeof qoi_padding) != 0)
        return error_set(error, CUT_SHORT);
    qoi_desc description;
    bitmap->pixels = qoi_decode(bytes, (int)file->size, &description, sizeof(Color));
    return bitmap->pixels || error_set(error, "it is damaged");
}
