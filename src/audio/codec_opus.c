/* Ogg Opus, through libopusfile. Opus always decodes at 48 kHz. */
#include "audio/codec.h"

#include <opusfile.h>

#define OPUS_RATE 48000

static int on_read(void *cursor, unsigned char *into, int size) {
    return (int)cursor_read(cursor, into, (size_t)size);
}

static int on_seek(void *cursor, opus_int64 offset, int whence) {
    return cursor_seek(cursor, offset, whence) < 0 ? -1 : 0;
}

static opus_int64 on_tell(void *cursor) {
    return cursor_seek(cursor, 0, SEEK_CUR);
}

static void *open_opus(Cursor *cursor) {
    static const OpusFileCallbacks callbacks = {on_read, on_seek, on_tell, NULL};
    return op_open_callbacks(cursor, &callbacks, NULL, 0, NULL);
}

static void close_opus(void *decoder) {
    op_free(decoder);
}

static bool measure_opus(Bytes *file, SoundFormat *format, Error *error) {
    if (!check_ogg_pages(file, error)) return false;
    Cursor cursor = {.file = file};
    OggOpusFile *decoder = open_opus(&cursor);
    if (!decoder) return error_set(error, "it is damaged");
    *format = (SoundFormat){OPUS_RATE, op_channel_count(decoder, 0), op_pcm_total(decoder, -1)};
    bool steady = true;
    for (int i = 1; i < op_link_count(decoder); i++)
        steady = steady && op_channel_count(decoder, i) == format->channels;
    close_opus(decoder);
    return steady || error_set(error, "its parts differ in channels");
}

static size_t read_opus(void *decoder, int16_t *samples, size_t size) {
    int frames;
    do {
        frames = op_read(decoder, samples, (int)(size / sizeof *samples), NULL);
    } while (frames == OP_HOLE);
    return frames > 0 ? (size_t)frames * (size_t)op_channel_count(decoder, 0) * sizeof *samples : 0;
}

static void seek_opus(void *decoder, int64_t frame) {
    op_pcm_seek(decoder, frame);
}

const Codec opus_codec = {measure_opus, open_opus, read_opus, seek_opus, close_opus};
