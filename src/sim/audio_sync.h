/* Makes heard what a game has playing.
 *
 * Only the states that audio_sync_follow sees are heard, so a load on the side, a failed tick and
 * ticks that are run again or ahead need no care. The device opens when the game first loads a
 * sound; without one, all of this does nothing. Zero is a AudioSync that has heard nothing. */
#pragma once

#include "audio/mixer.h"
#include "sim/game.h"

typedef struct AudioSync {
    Mixer *mixer;
    bool tried; /* To open the device. */
    bool paused, jumped;
    int64_t steps;
    double heard_to; /* The game's time. */
} AudioSync;

/* Call it once a frame, with the game in the state that the player sees. */
void audio_sync_follow(AudioSync *audio_sync, const Game *game);

/* While it is paused every voice is held, and ticks that pass count as a jump. */
void audio_sync_pause(AudioSync *audio_sync, bool paused);

/* The game has been taken to another moment. The next audio_sync_follow plays the loops and music
 * of that state from where they have got to, and stops the rest. It costs nothing until then. */
void audio_sync_jump(AudioSync *audio_sync);

/* The game has started again: as a jump, but what it played while loading is heard. */
void audio_sync_restart(AudioSync *audio_sync);

/* Call it before the window is closed. */
void audio_sync_close(AudioSync *audio_sync);
