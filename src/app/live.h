/* A game in a window. One that is being edited reloads, survives its errors and can be rewound:
 * whatever fails, it is left in the last state that was good. A packed one keeps no past, and stops
 * at its first error. */
#pragma once

#include "app/inquiry.h"
#include "app/notices.h"
#include "app/past.h"
#include "app/speaker.h"
#include "app/tape.h"
#include "platform/watcher.h"

typedef struct Live {
    Game *game;
    Watcher *watcher; /* NULL for a packed game. */
    Past past;
    Tape tape;
    Notices notices;
    Speaker speaker;
    Canvas frame, spare; /* The last whole frame, and where the next is drawn. */
    int64_t newest;      /* The last tick that has been played. The game is at or before it. */
    unsigned code;       /* Counts the versions of the source. */
    unsigned changes;    /* Counts what has changed the game other than its ticks. */
    bool loaded;         /* There is a game that can run. */
    bool detached;       /* It has newer code than any snapshot that leads to its tick. */
    bool just_edited;    /* It is detached by a reload, and should not tick until live_collect. */
    bool untidy;         /* A reload has left its garbage. */
    bool over;           /* The game has quit, or the user has closed the window. */
} Live;

/* Call live_close either way. */
bool live_open(Live *live, Game *game, const Options *options, Error *error);

/* False if the recording could not be written. */
bool live_close(Live *live);

bool live_is_running(const Live *live);

/* Starts from the first tick. If the source does not load, the game so far goes on. */
bool live_start(Live *live);

/* Each does nothing unless the game is running. A tick in the past follows the logged input, and is
 * muted. */
void live_tick(Live *live);
void live_draw(Live *live, double alpha);

/* Applies what has been saved, if anything. */
void live_follow_files(Live *live);

/* Frees what a reload has left behind, such as the worlds that it loaded on the side. */
void live_collect(Live *live);

/* Does the work that is put off until a frame has been shown, in about `spare` seconds. */
void live_tidy(Live *live, double spare);

/* Goes towards tick `steps` as it was played, and there applies the newest code. False if it has
 * not arrived after about `seconds`: call it again. It leaves an error screen. */
bool live_seek(Live *live, int64_t steps, double seconds);

/* Drops all that came after the game's tick, so that play goes on from there. */
void live_resume(Live *live);

void live_describe(Live *live, BodyPlace body, Report *fields);

/* Runs a line of the console. What it printed and gave, or else its error, goes in `answer`. If it
 * fails it changes nothing. */
bool live_evaluate(Live *live, const char *source, Report *answer);
