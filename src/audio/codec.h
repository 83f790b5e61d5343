/* The compressed formats of sound, behind one face. Private to src/platform. */
#pragma once

#include "core/text.h"

typedef struct SoundFormat {
    int rate, channels;
    int64_t frames;
} SoundFormat;

/* A place in a file that is in memory. */
typedef struct Cursor {
    const Bytes *file;
    size_t at;
} Cursor;

/* As fread, and as lseek. */
size_t cursor_read(Cursor *cursor, void *into, size_t size);
int64_t cursor_seek(Cursor *cursor, int64_t offset, int whence);

/* Samples are 16 bits, with the channels side by side. Errors give the cause alone. */
typedef struct Codec {
    /* Checks all that can be checked without decoding. */
    bool (*measure)(const Bytes *file, SoundFormat *format, Error *error);
    /* A decoder of a file that has been measured, or NULL. The cursor must outlast it. */
    void *(*open)(Cursor *cursor);
    /* Returns how many bytes it gave: 0 at the end, or where it cannot go on. */
    size_t (*read)(void *decoder, int16_t *samples, size_t size);
    void (*seek)(void *decoder, int64_t frame);
    void (*close)(void *decoder);
} Codec;

extern const Codec mp3_codec, vorbis_codec;
