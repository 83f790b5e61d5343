/* Keeps the mixer playing the sounds that the game's state says are playing.
 *
 * rt.audio never talks to the audio device. It only updates a list of voices in the game's state,
 * and once a frame this module passes that list to the mixer. So a state that the player never sees
 * is never heard: a reload's shadow load, a tick that fails, and ticks that are replayed or run
 * ahead need no special care.
 *
 * The device is opened when the game first loads a sound. While there is no device, or after
 * it has gone, nothing is heard, and opening one is tried again every second. A zeroed AudioSync is
 * ready to use. */
#pragma once

#include "audio/mixer.h"
#include "sim/game.h"

typedef struct AudioSync {
    Mixer *mixer;    /* NULL if no device is open. */
    double next_try; /* The clock_now before which opening a device is not tried again. */
    bool paused;
    bool jumped;     /* The mixer's voices belong to a state that the game has left. */
    int64_t tick;    /* The log tick at the last audio_sync_follow. */
    double heard_to; /* Sounds that started before this rt.time are not started now. */
} AudioSync;

/* Call it once a frame, with the game in the state that the player sees. */
void audio_sync_follow(AudioSync *audio, const Game *game);

/* Pauses or resumes every voice. If the game's tick changes during a pause, that is a jump. */
void audio_sync_pause(AudioSync *audio, bool paused);

/* Says that the game's state has been replaced, as by a rewind. The next audio_sync_follow stops
 * every voice, and starts the new state's loops and music from the positions that they have reached
 * in it. Nothing is done until then, so it is cheap to call repeatedly. */
void audio_sync_jump(AudioSync *audio);

/* Says that the game has restarted. It is like a jump, except that sounds which the game played
 * while loading are heard. */
void audio_sync_restart(AudioSync *audio);

/* Call it before the window is closed, since that shuts SDL down. */
void audio_sync_close(AudioSync *audio);
