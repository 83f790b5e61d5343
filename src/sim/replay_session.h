/* --record and --replay: writes a run down as it goes, and holds it against the recording that it
 * plays. Only the ticks that are really played come through here, not those that are run again. */
#pragma once

#include "sim/game.h"
#include "sim/replay/recorder.h"

/* A file that the game has read. */
typedef struct Source {
    char *name;
    uint64_t hash;
    bool recorded;
} Source;

typedef struct ReplaySession {
    Game *game;
    const GameOptions *options;
    bool recording, rewound;
    Recorder recorder;
    FolderListener *next_listener;
    void *next_context;
    Source *sources;
    size_t source_count;
    bool sources_to_record;
    int64_t check_until; /* The last tick at which the replay's checks can hold. */
    int64_t last_check;  /* The last that was written or passed. */
    bool diverged;
    char news[2048]; /* For the user, until the caller empties it. */
} ReplaySession;

/* Call it before the game loads, and after any watcher is made. An error names the file. */
bool replay_session_open(ReplaySession *replay_session, Game *game, const GameOptions *options,
                         Error *error);

/* The game has loaded from scratch, or has failed to. */
void replay_session_begin(ReplaySession *replay_session);

/* As game_tick. */
Outcome replay_session_tick(ReplaySession *replay_session);

/* The game has been changed after its last tick, other than by its input. */
void replay_session_edited(ReplaySession *replay_session);

/* The ticks after the game's last are to be played afresh. */
void replay_session_rewound(ReplaySession *replay_session);

/* Records a last check. The game must be able to run. */
void replay_session_finish(ReplaySession *replay_session);

/* False, after saying why, if the recording could not be written. Zero needs no closing. */
bool replay_session_close(ReplaySession *replay_session);
