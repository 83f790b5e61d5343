/* What the runtime tells the author over the game: errors, and what a reload did.
 * Everything shown is also written to standard error. */
#pragma once

#include "sim/game.h"

typedef enum Trouble {
    TROUBLE_NONE,
    TROUBLE_BANNER, /* The source does not load, and the old game runs on. */
    TROUBLE_PAUSED,
    TROUBLE_STOPPED /* A packed game has failed. */
} Trouble;

typedef struct Notices {
    Trouble trouble;
    Failure failure;
    Report report;
    bool warns;
    double report_until;
} Notices;

/* Shows the game's last failure until `trouble` is reset. */
void notices_fail(Notices *notices, const Game *game, Trouble trouble);

/* Shows lines for a few seconds; longer, and in a warning's colour, if there is more than one or
 * if `warns`. */
void notices_say(Notices *notices, const char *text, bool warns);
