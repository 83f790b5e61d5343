/* Ogg Vorbis, through libvorbisfile. */
#include "audio/codec.h"

#define OV_EXCLUDE_STATIC_CALLBACKS
#include <SDL_endian.h>
#include <stdlib.h>
#include <vorbis/vorbisfile.h>

static size_t on_read(void *into, size_t size, size_t count, void *cursor) {
    return cursor_read(cursor, into, size * count) / size;
}

static int on_seek(void *cursor, ogg_int64_t offset, int whence) {
    return cursor_seek(cursor, offset, whence) < 0 ? -1 : 0;
}

static long on_tell(void *cursor) {
    return (long)cursor_seek(cursor, 0, SEEK_CUR);
}

static void *open_vorbis(Cursor *cursor) {
    OggVorbis_File *decoder = malloc(sizeof *decoder);
    ov_callbacks callbacks = {on_read, on_seek, NULL, on_tell};
    if (decoder && ov_open_callbacks(cursor, decoder, NULL, 0, callbacks) == 0) return decoder;
    free(decoder);
    return NULL;
}

static void close_vorbis(void *decoder) {
    ov_clear(decoder);
    free(decoder);
}

static bool measure_vorbis(Bytes *file, SoundFormat *format, Error *error) {
    if (!check_ogg_pages(file, error)) return false;
    Cursor cursor = {.file = file};
    OggVorbis_File *decoder = open_vorbis(&cursor);
    if (!decoder)
        return error_set(error, "it is Ogg, but not Vorbis or Opus; save it as one of them");
    const vorbis_info *first = ov_info(decoder, 0);
    *format = (SoundFormat){(int)first->rate, first->channels, ov_pcm_total(decoder, -1)};
    bool steady = true;
    for (int i = 1; i < ov_streams(decoder); i++) {
        const vorbis_info *part = ov_info(decoder, i);
        steady = steady && part->rate == first->rate && part->channels == first->channels;
    }
    close_vorbis(decoder);
    return steady || error_set(error, "its parts differ in sample rate or channels");
}

static size_t read_vorbis(void *decoder, int16_t *samples, size_t size) {
    long count;
    do {
        count = ov_read(decoder, (char *)samples, (int)size, SDL_BYTEORDER == SDL_BIG_ENDIAN,
                        sizeof *samples, true, NULL);
    } while (count == OV_HOLE);
    return count > 0 ? (size_t)count : 0;
}

static void seek_vorbis(void *decoder, int64_t frame) {
    ov_pcm_seek(decoder, frame);
}

const Codec vorbis_codec = {measure_vorbis, open_vorbis, read_vorbis, seek_vorbis, close_vorbis};
