/* MP3, through libmpg123. It trims the silence that an encoder says it has added. */
#include "audio/codec_mp3_frames.h"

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

/* Silence makes up for what cannot be decoded, so that the sound has the length that was measured.
 */
static size_t read_mp3(void *decoder, int16_t *samples, size_t size) {
    size_t count = 0;
    for (int status = MPG123_NEW_FORMAT; status == MPG123_NEW_FORMAT && count < size;) {
        size_t more = 0;
        status = mpg123_read(decoder, (void *)((char *)samples + count), size - count, &more);
        count += more;
    }
    memset((char *)samples + count, 0, size - count);
    return size;
}

static void seek_mp3(void *decoder, int64_t frame) {
    mpg123_seek(decoder, frame, SEEK_SET);
}

const Codec mp3_codec = {mp3_measure, open_mp3, read_mp3, seek_mp3, close_mp3};
