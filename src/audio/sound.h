/* WAV, Ogg Vorbis and MP3 sounds, as assets. Decoding needs no device, so a game learns the same of
 * a sound wherever it runs. */
#pragma once

#include "assets/assets.h"
#include "audio/codec.h"

#define SOUND_MOST_MEBIBYTES 256 /* Of an effect's samples. */

/* The variants. An effect is decoded as it loads, and music as it plays. */
enum { SOUND_EFFECT, SOUND_MUSIC };

typedef struct Sound {
    SoundFormat format; /* One or two channels, and at least one frame. */
    const Codec *codec; /* NULL if `bytes` are the samples themselves. */
    Bytes bytes;
    int users; /* The asset, and each stream: a reload must not free what is playing. */
} Sound;

extern const AssetType sound_asset;

static inline double sound_duration(const Sound *sound) {
    return (double)sound->format.frames / sound->format.rate;
}

/* Reads a sound from some place on. Open and close streams on the main thread; between the two,
 * any one thread may use one. */
typedef struct Stream {
    Sound *sound;
    int64_t frame;
    Cursor cursor;
    void *decoder;
} Stream;

/* It must not move until it is closed. One that cannot be decoded reads as empty. */
void stream_open(Stream *stream, Sound *sound);
void stream_close(Stream *stream);
void stream_seek(Stream *stream, int64_t frame);

/* Returns how many frames it gave, which is 0 only at the end. */
size_t stream_read(Stream *stream, int16_t *samples, size_t frames);
