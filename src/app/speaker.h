/* Makes heard what a game has playing.
 *
 * Only the states that speaker_follow sees are heard, so a load on the side, a failed tick and
 * ticks that are run again or ahead need no care. The device opens when the game first loads a
 * sound; without one, all of this does nothing. Zero is a Speaker that has heard nothing. */
#pragma once

#include "app/game.h"
#include "platform/mixer.h"

typedef struct Speaker {
    Mixer *mixer;
    bool tried; /* To open the device. */
    bool paused, jumped;
    int64_t steps;
    double heard_to; /* The game's time. */
} Speaker;

/* Call it once a frame, with the game in the state that the player sees. */
void speaker_follow(Speaker *speaker, const Game *game);

/* While it is paused every voice is held, and ticks that pass count as a jump. */
void speaker_pause(Speaker *speaker, bool paused);

/* The game has been taken to another moment. The next speaker_follow plays the loops and music of
 * that state from where they have got to, and stops the rest. It costs nothing until then. */
void speaker_jump(Speaker *speaker);

/* The game has started again: as a jump, but what it played while loading is heard. */
void speaker_restart(Speaker *speaker);

/* Call it before the window is closed. */
void speaker_close(Speaker *speaker);
