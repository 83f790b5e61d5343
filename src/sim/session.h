/* A game in a window. One that is being edited reloads, survives its errors and can be rewound:
 * whatever fails, it is left in the last state that was good. A packed one keeps no past, and stops
 * at its first error. */
#pragma once

#include "assets/watcher.h"
#include "sim/audio_sync.h"
#include "sim/eval.h"
#include "sim/notices.h"
#include "sim/replay_session.h"
#include "sim/rewind.h"

typedef struct Session {
    Game *game;
    Watcher *watcher; /* NULL for a packed game. */
    Rewind rewind;
    ReplaySession replay_session;
    Notices notices;
    AudioSync audio_sync;
    DrawList frame, spare; /* The last whole frame, and where the next is drawn. */
    int64_t newest;        /* The last tick that has been played. The game is at or before it. */
    unsigned code;         /* Counts the versions of the source. */
    unsigned changes;      /* Counts what has changed the game other than its ticks. */
    bool loaded;           /* There is a game that can run. */
    bool detached;         /* It has newer code than any snapshot that leads to its tick. */
    bool just_edited; /* It is detached by a reload, and should not tick until session_collect. */
    bool untidy;      /* A reload has left its garbage. */
    bool over;        /* The game has quit, or the user has closed the window. */
} Session;

/* Call session_close either way. */
bool session_open(Session *session, Game *game, const GameOptions *options, Error *error);

/* False if the recording could not be written. */
bool session_close(Session *session);

bool session_is_running(const Session *session);

/* Starts from the first tick. If the source does not load, the game so far goes on. */
bool session_start(Session *session);

/* Each does nothing unless the game is running. A tick in the past follows the logged input, and is
 * muted. */
void session_tick(Session *session);
void session_draw(Session *session, double alpha);

/* Applies what has been saved, if anything. */
void session_follow_files(Session *session);

/* Frees what a reload has left behind, such as the worlds that it loaded on the side. */
void session_collect(Session *session);

/* Does the work that is put off until a frame has been shown, in about `spare` seconds. */
void session_tidy(Session *session, double spare);

/* Goes towards tick `steps` as it was played, and there applies the newest code. False if it has
 * not arrived after about `seconds`: call it again. It leaves an error screen. */
bool session_seek(Session *session, int64_t steps, double seconds);

/* Drops all that came after the game's tick, so that play goes on from there. */
void session_resume(Session *session);

void session_describe(Session *session, BodyPlace body, Report *fields);

/* Runs a line of the console. What it printed and gave, or else its error, goes in `answer`. If it
 * fails it changes nothing. */
bool session_evaluate(Session *session, const char *source, Report *answer);
