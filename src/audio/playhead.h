/* Reads a sound as stereo frames at MIX_RATE: it decodes, loops and resamples.
 *
 * A sound that needs no change of speed comes through sample for sample. Any other goes through
 * libspeexdsp's resampler, which removes the tones that are too high for the output. Open and close
 * a Playhead on the main thread. In between, any one thread at a time may use it. */
#pragma once

#include "audio/effects.h"
#include "audio/sound.h"

enum { PLAYHEAD_BLOCK = 512, PLAYHEAD_HISTORY = 64 }; /* In frames. */

typedef struct Playhead {
    Stream stream;
    /* The sound's own frames. Those from `next` to `end` are still to be played, and at least
     * PLAYHEAD_HISTORY played ones come before them. */
    float samples[2 * (PLAYHEAD_HISTORY + PLAYHEAD_BLOCK)];
    size_t next, end;
    struct SpeexResamplerState_ *resampler; /* NULL until it is needed. */
    uint32_t rate;                          /* The sound's frames per second, pitch included. */
    bool started, ended;
    size_t padding; /* Frames of silence that have been read past the end. */
} Playhead;

/* The part of a sound that repeats, in seconds. */
typedef struct LoopPoints {
    double start, end;
} LoopPoints;

/* `position` is in seconds. The Playhead must stay at its address until it is closed. */
void playhead_open(Playhead *head, Sound *sound, double position);
void playhead_close(Playhead *head);

/* Reads up to `count` frames, at most PLAYHEAD_BLOCK, and returns how many: fewer only at the end.
 * `loop` is NULL for a sound that does not repeat. */
int playhead_read(Playhead *head, double pitch, const LoopPoints *loop, Frame *frames, int count);
