/* Mixes the sounds that are playing, and sends the result to the sound device.
 *
 * There are no calls to start or stop a sound. Instead, mixer_follow is given the list of every
 * voice (playing sound) in the game's state, and the mixer works out what has changed. So rewinding
 * and reloading need no special handling, and the game never has to ask the mixer anything. Call
 * these functions from the main thread. */
#pragma once

#include "audio/playhead.h"

#define LOW_PASS_OFF 20000 /* A cutoff this high, in hertz, turns the filter off. */

typedef struct Voice {
    const void *key; /* `key` and `began` together identify a voice from one call to the next. */
    double began;
    Sound *sound;
    double position; /* Where to start, in seconds. Used only if the voice is new to the mixer. */
    double volume, pan, pitch;
    double low_pass; /* The cutoff, in hertz. */
    double reverb;   /* How much of the voice is sent to the reverb, from 0 to 1. */
    LoopPoints loop_points;
    bool loop, paused;
    bool silent; /* If the voice is new to the mixer, do not start it. */
} Voice;

typedef struct Mixer Mixer;

/* NULL if there is no device. */
Mixer *mixer_open(void);
void mixer_close(Mixer *mixer);

/* Whether the device has gone, as when it is unplugged. Such a mixer stays silent: close it, and
 * open another. */
bool mixer_is_lost(const Mixer *mixer);

/* Makes the mixer play exactly these voices. Any others fade out in a few milliseconds. A voice
 * whose sound has been reloaded counts as new. */
void mixer_follow(Mixer *mixer, const Voice *voices, size_t count);

/* Fades out every voice, and the echoes of the reverb too, while these voices start as new. */
void mixer_start_over(Mixer *mixer, const Voice *voices, size_t count);

/* Pauses or resumes all voices. Pausing ends the echoes of the reverb. */
void mixer_pause(Mixer *mixer, bool paused);
