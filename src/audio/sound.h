/* Loads WAV, FLAC, Ogg Vorbis, Opus and MP3 files as assets. Decoding needs no sound device, so a
 * game sees the same durations and errors with or without one. */
#pragma once

#include "assets/assets.h"
#include "audio/codec.h"

#define SOUND_MOST_MEBIBYTES 256 /* Of an effect's samples. */

/* The `variant` to give assets_load. An effect is decoded as it loads, and music as it plays. */
enum { SOUND_EFFECT, SOUND_MUSIC };

typedef struct Sound {
    SoundFormat format; /* One or two channels, and at least one frame. */
    const Codec *codec; /* NULL if `bytes` are the samples themselves. */
    Bytes bytes;
    int users; /* A reference count of the asset and its streams, so that a reload does not free a
                  sound that is playing. */
} Sound;

extern const AssetType sound_asset;

static inline double sound_duration(const Sound *sound) {
    return (double)sound->format.frames / sound->format.rate;
}

/* Reads the samples of a sound in order. Open and close a stream on the main thread. In between,
 * any one thread at a time may use it. */
typedef struct Stream {
    Sound *sound;
    int64_t frame;
    Cursor cursor;
    void *decoder;
} Stream;

/* The Stream must stay at its address until it is closed. If the sound cannot be decoded, the
 * stream reads as empty. */
void stream_open(Stream *stream, Sound *sound);
void stream_close(Stream *stream);
void stream_seek(Stream *stream, int64_t frame);

/* Reads up to `frames` frames, each one sample for each channel. Returns how many: 0 only at the
 * end. */
size_t stream_read(Stream *stream, int16_t *samples, size_t frames);
