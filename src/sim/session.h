/* A game that is being played in a window, with its reloading, rewinding and recovery from errors.
 *
 * While the author edits a game, every operation here either succeeds or leaves the game in its
 * last good state, and shows the error in `notices`. A packed game has no watcher and no history,
 * and stops for good at its first error. */
#pragma once

#include "assets/watcher.h"
#include "sim/audio_sync.h"
#include "sim/eval.h"
#include "sim/notices.h"
#include "sim/redo.h"
#include "sim/replay_session.h"
#include "sim/rewind.h"

typedef struct Session {
    Game *game;
    Watcher *watcher; /* NULL for a packed game. */
    Rewind rewind;
    ReplaySession replay_session;
    Redo redo;
    Notices notices;
    AudioSync audio_sync;
    DrawList frame;        /* The last frame that rt.draw finished. */
    DrawList spare;        /* The next is drawn here, so that a failure leaves `frame` whole. */
    int64_t newest_tick;   /* The last tick played. The game is before it only after a rewind. */
    unsigned code_version; /* The newest version of the source; each reload adds one. */
    unsigned changes;      /* Grows whenever something other than a tick changes the game. */
    bool loaded;           /* The source has loaded, so there is a game that can run. */
    bool over;             /* The game has quit, or the user has closed the window. */

    /* New code has been merged into the game, so the history does not lead to its present state.
     * The keyframe is put off because it drops all later snapshots, which is wrong while the author
     * is only looking at the past. It is taken before the next tick at the latest. */
    bool needs_keyframe;
    bool has_garbage; /* A merge has left garbage for session_collect. */

    /* A save has just been merged. The caller should not tick until session_collect has run, so
     * that the keyframe does not copy the garbage. */
    bool just_reloaded;

    /* After a merge, rt.draw may use what the new rt.update has yet to set. So if it fails before
     * the next tick, it is tried again after that tick, unless no tick is coming. */
    bool merged_since_tick;
    bool draw_awaits_tick;
    bool paused; /* No tick is coming. The timeline sets it. */

    /* For redo. The first two are since the game was last started or redone. */
    bool edited;          /* A save has been merged into it. */
    bool console_changed; /* The console has changed it. */
    bool merge_failed;    /* The source on the disk is newer than `code_version`. */
    int64_t redone_tick;  /* Where the last redo ended. Playing on from before that undoes it. */
} Session;

/* It does not load the game; session_start does. Call session_close even if it fails. */
bool session_open(Session *session, Game *game, const GameOptions *options, Error *error);

/* Returns false if the recording could not be written. */
bool session_close(Session *session);

/* Whether ticks and frames can run: the session is not over, no error has halted the game, and no
 * redo is in progress. */
bool session_is_running(const Session *session);

/* Loads the game and starts it from tick 0, discarding the history and the logged input. If the
 * source does not load it returns false, and any game that was running carries on. */
bool session_start(Session *session);

/* Starts a redo (see sim/redo.h) up to the present tick. While `redo.active` is set, call
 * session_advance_redo once a frame, and call nothing here that changes or inspects the game. The
 * redone game becomes a keyframe, so the ticks before it stay as they were played. How the redo
 * ends is reported in `notices`. */
void session_begin_redo(Session *session);
void session_advance_redo(Session *session, double seconds);
void session_cancel_redo(Session *session);

/* Each does nothing unless the game is running. A tick before `newest_tick` is a replay: it follows
 * the logged input, and is muted. */
void session_tick(Session *session);
void session_draw(Session *session, double alpha);

/* Reloads the game if any of its files has been saved. */
void session_follow_files(Session *session);

/* Frees the garbage of a reload, such as the physics worlds of its shadow load. */
void session_collect(Session *session);

/* Collects garbage or takes a snapshot, if either is due. Call it once a frame has been shown, with
 * the seconds that are to `spare` before the next. */
void session_use_idle_time(Session *session, double spare);

/* Moves the game to `tick` as it was played, and then merges the newest code into it. Returns false
 * if it has not arrived after about `seconds`; call it again to go on. It closes the error screen.
 */
bool session_seek(Session *session, int64_t tick, double seconds);

/* Discards the input and the snapshots after the present tick, so that play goes on from there. */
void session_resume(Session *session);

/* Lists a body's fields, one on each line. */
void session_describe(Session *session, BodyPlace body, Report *fields);

/* Runs a line typed in the console. `answer` gets what it printed and returned, or else its error.
 * If it fails, it returns false and the game is unchanged. */
bool session_evaluate(Session *session, const char *source, Report *answer);
