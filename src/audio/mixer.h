/* The sound device, and the mixing of voices into it.
 *
 * Nothing tells the mixer to start or stop a sound. It is shown every voice that the game has, and
 * works out the difference from what it is playing. So only states that are shown to it are ever
 * heard, and the game never needs to ask it anything. Call it from the main thread. */
#pragma once

#include "audio/sound.h"

typedef struct Voice {
    const void *key; /* With `began`, it tells one voice from another. */
    double began;
    Sound *sound;
    double position; /* In seconds: where to start, if the mixer does not know it yet. */
    double volume, pan, pitch;
    bool loop, paused;
    bool silent; /* If the mixer does not know it yet, it is not to start at all. */
} Voice;

typedef struct Mixer Mixer;

/* NULL if there is no device. */
Mixer *mixer_open(void);
void mixer_close(Mixer *mixer);

/* Voices that it knew and that are not among these fade out in a few milliseconds. One whose sound
 * has been replaced counts as new. */
void mixer_follow(Mixer *mixer, const Voice *voices, size_t count);

/* Holds every voice where it is. */
void mixer_pause(Mixer *mixer, bool paused);
