/* One interface to the decoders of compressed sound. Only src/audio uses it. */
#pragma once

#include "core/text.h"

typedef struct SoundFormat {
    int rate, channels;
    int64_t frames;
} SoundFormat;

/* A read position in a file that is in memory. */
typedef struct Cursor {
    const Bytes *file;
    size_t at;
} Cursor;

/* These work like fread and lseek, for the decoding libraries to call. */
size_t cursor_read(Cursor *cursor, void *into, size_t size);
int64_t cursor_seek(Cursor *cursor, int64_t offset, int whence);

/* Checks every page of an Ogg file, because a decoder would silently skip a damaged one and accept
 * a truncated file. */
bool check_ogg_pages(const Bytes *file, Error *error);

/* Samples are 16 bits, and channels are interleaved. An error gives only the cause. */
typedef struct Codec {
    /* Finds the file's format and length, and checks it for damage. It may cut out of the file
     * what is not sound. */
    bool (*measure)(Bytes *file, SoundFormat *format, Error *error);
    /* Opens a decoder on a file that has passed `measure`, or returns NULL. The cursor must outlive
     * it. */
    void *(*open)(Cursor *cursor);
    /* Decodes up to `size` bytes. Returns how many it wrote: 0 on an error. It is not asked for
     * more than the measured length. */
    size_t (*read)(void *decoder, int16_t *samples, size_t size);
    void (*seek)(void *decoder, int64_t frame);
    void (*close)(void *decoder);
} Codec;

extern const Codec flac_codec, mp3_codec, opus_codec, vorbis_codec;
