/* MP3, through libmpg123. It trims the silence that an encoder says it has added. */
#include "audio/codec.h"

#include "core/bytes.h"

#include <mpg123.h>
#include <stdio.h>
#include <string.h>

static ssize_t on_read(void *cursor, void *into, size_t size) {
    return (ssize_t)cursor_read(cursor, into, size);
}

static off_t on_seek(void *cursor, off_t offset, int whence) {
    return cursor_seek(cursor, offset, whence);
}

static void close_mp3(void *decoder) {
    mpg123_delete(decoder);
}

static void *open_mp3(Cursor *cursor) {
    mpg123_handle *decoder = mpg123_new(NULL, NULL);
    if (!decoder) return NULL;
    long rate;
    int channels, encoding;
    mpg123_param(decoder, MPG123_ADD_FLAGS, MPG123_QUIET | MPG123_GAPLESS | MPG123_SKIP_ID3V2, 0);
    mpg123_replace_reader_handle(decoder, on_read, on_seek, NULL);
    if (mpg123_open_handle(decoder, cursor) != MPG123_OK ||
        mpg123_getformat(decoder, &rate, &channels, &encoding) != MPG123_OK ||
        encoding != MPG123_ENC_SIGNED_16) {
        close_mp3(decoder);
        return NULL;
    }
    /* Later frames in another format are converted to that of the first. */
    mpg123_format_none(decoder);
    mpg123_format(decoder, rate, channels, encoding);
    return decoder;
}

/* Nothing marks the end of an MP3, so truncation shows only if the encoder has put the stream's
 * size in a Xing or Info header in the first frame. */
static bool is_cut_short(const Bytes *file) {
    enum { TAG_HEADER = 10, LAST_PLACE = 38, HAS_FRAMES = 1, HAS_SIZE = 2 };
    const unsigned char *bytes = (const unsigned char *)file->data;
    size_t start = 0;
    if (strncmp(file->data, "ID3", 3) == 0) {
        for (size_t i = 6; i < TAG_HEADER && i < file->size; i++) start = start << 7 | bytes[i];
        start += TAG_HEADER;
    }
    if (start + LAST_PLACE + 16 > file->size) return true;
    for (const unsigned char *at = bytes + start; at <= bytes + start + LAST_PLACE; at++) {
        if (memcmp(at, "Xing", 4) != 0 && memcmp(at, "Info", 4) != 0) continue;
        /* Some encoders include the ID3 tag in the size and some do not, so only a size beyond the
         * whole file is certain. */
        return at[7] & HAS_SIZE && big_endian(at + (at[7] & HAS_FRAMES ? 12 : 8), 4) > file->size;
    }
    return false;
}

static bool measure_mp3(const Bytes *file, SoundFormat *format, Error *error) {
    if (is_cut_short(file)) return error_set(error, "it is cut short");
    Cursor cursor = {.file = file};
    mpg123_handle *decoder = open_mp3(&cursor);
    long rate = 0;
    bool good = decoder && mpg123_getformat(decoder, &rate, &format->channels, NULL) == MPG123_OK &&
                mpg123_scan(decoder) == MPG123_OK;
    format->rate = (int)rate;
    if (good) format->frames = mpg123_length(decoder);
    close_mp3(decoder);
    return good || error_set(error, "it is damaged or cut short");
}

static size_t read_mp3(void *decoder, int16_t *samples, size_t size) {
    size_t count = 0;
    while (mpg123_read(decoder, (void *)samples, size, &count) == MPG123_NEW_FORMAT && !count)
        continue;
    return count;
}

static void seek_mp3(void *decoder, int64_t frame) {
    mpg123_seek(decoder, frame, SEEK_SET);
}

const Codec mp3_codec = {measure_mp3, open_mp3, read_mp3, seek_mp3, close_mp3};
