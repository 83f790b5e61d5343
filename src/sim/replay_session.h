/* Implements --record and --replay: writes a replay file while the game runs, and compares the game
 * with the checksums of the replay that it is playing. Both can be in use at once.
 *
 * Only ticks that are played for the first time come through here, not those that a rewind replays.
 * Playing the replay's input is not this module's job: sim/game.h copies it into the input log. */
#pragma once

#include "sim/game.h"
#include "sim/replay/destination.h"
#include "sim/replay/recorder.h"

/* A file that the game has read, or tried to. */
typedef struct SourceFile {
    char *name;
    uint64_t hash; /* Of its content; 0 if it was missing. */
    bool recorded; /* Its `source` line has been written. */
} SourceFile;

typedef struct ReplaySession {
    Game *game;
    const GameOptions *options;

    /* For --record. */
    bool recording;
    bool rewound;  /* Some ticks were played, rewound, and played differently. */
    bool renewing; /* The recording is to replace the replay that is being played. */
    Destination destination;
    Recorder recorder;
    FolderListener *next_listener; /* The folder's earlier listener, which still gets every call. */
    void *next_context;
    SourceFile *sources;
    size_t source_count;
    bool sources_to_record;   /* Some of `sources` are not yet recorded. */
    ReplayCheck *redo_checks; /* Those of a redo, which are written only if it succeeds. */
    size_t redo_check_count;

    /* For --replay. */
    int64_t check_until; /* The last tick at which the game should match the replay's checksums. */
    bool diverged;       /* It did not match one. */

    int64_t last_check;  /* The tick of the last checksum that was recorded or compared. */
    char messages[2048]; /* Lines for the user. The caller shows them and empties the string. */
} ReplaySession;

/* Opens the file to record, if any. Call it before the game loads, and after any watcher has been
 * created. An error names the file. */
bool replay_session_open(ReplaySession *session, Game *game, const GameOptions *options,
                         Error *error);

/* Call it after game_start, even if that failed. It starts the recording afresh, and decides
 * whether the replay's checksums apply to this game. */
void replay_session_begin(ReplaySession *session);

/* Runs game_tick, records its input, and records or compares a checksum if one is due. */
Outcome replay_session_tick(ReplaySession *session);

/* Whether the last frame or the next may have a checksum to compute. */
bool replay_session_is_near_check(const ReplaySession *session);

/* Says that something other than input, such as an edit, has changed the game since its last tick.
 * No checksums are recorded or compared for later ticks. */
void replay_session_edited(ReplaySession *session);

/* Says that the game has been rewound, and the ticks after its present one will have new input. */
void replay_session_rewound(ReplaySession *session);

/* For sim/redo.h. replay_session_redo_tick runs game_tick, muted. The recording is left alone until
 * replay_session_commit_redo, which writes it again as a recording of the redone game under the
 * newest source, with the logged input up to `newest_tick`. */
void replay_session_begin_redo(ReplaySession *session);
Outcome replay_session_redo_tick(ReplaySession *session);
void replay_session_commit_redo(ReplaySession *session, int64_t newest_tick);

/* Records a checksum of the final state. The game must be in a state that can run. */
void replay_session_finish(ReplaySession *session);

/* Closes the recording. Returns false, after saying why on standard error, if it could not be
 * written in full, or is not whole enough to replace the file that was there. It is safe to call on
 * a zeroed ReplaySession. */
bool replay_session_close(ReplaySession *session);
