/* The messages that are shown over a game in a window: its last error, and short notices such as
 * the report of a reload. This module holds their text, and also writes it to standard error.
 * tools/toasts.h paints them. */
#pragma once

#include "sim/game.h"

#define REDO_OFFER                                                                                 \
    "The game was edited while it ran. If this error comes from what the old code made, "          \
    "Shift+F5 plays your input again under the new code."

/* What an error has done to the game, from least to most severe. */
typedef enum Trouble {
    TROUBLE_NONE,
    TROUBLE_BANNER, /* The saved source does not load, and the old code keeps running. */
    TROUBLE_PAUSED, /* The error screen is showing, until the author fixes the error. */
    TROUBLE_STOPPED /* A packed game has failed, and cannot go on. */
} Trouble;

typedef struct Notices {
    Trouble trouble;
    Failure failure;     /* The error to show, unless `trouble` is TROUBLE_NONE. */
    bool offers_redo;    /* It may come from state that older code made. */
    Report report;       /* The latest notice. */
    bool is_warning;     /* Its first line has a warning's colour, as later lines always do. */
    double report_until; /* When it disappears, by clock_now. */
} Notices;

/* Shows the game's last failure until the caller resets `trouble`. */
void notices_fail(Notices *notices, const Game *game, Trouble trouble);

/* Adds REDO_OFFER to the failure that is showing. */
void notices_offer_redo(Notices *notices);

/* Shows `text` for a few seconds, or for longer if it is a warning or has several lines. */
void notices_say(Notices *notices, const char *text, bool is_warning);
