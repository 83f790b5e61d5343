/* --record and --replay: writes a run down as it goes, and holds it against the recording that it
 * plays. Only the ticks that are really played come through here, not those that are run again. */
#pragma once

#include "app/game.h"
#include "timeline/recorder.h"

/* A file that the game has read. */
typedef struct Source {
    char *name;
    uint64_t hash;
    bool recorded;
} Source;

typedef struct Tape {
    Game *game;
    const Options *options;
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
} Tape;

/* Call it before the game loads, and after any watcher is made. An error names the file. */
bool tape_open(Tape *tape, Game *game, const Options *options, Error *error);

/* The game has loaded from scratch, or has failed to. */
void tape_begin(Tape *tape);

/* As game_tick. */
Outcome tape_tick(Tape *tape);

/* The game has been changed after its last tick, other than by its input. */
void tape_edited(Tape *tape);

/* The ticks after the game's last are to be played afresh. */
void tape_rewound(Tape *tape);

/* Records a last check. The game must be able to run. */
void tape_finish(Tape *tape);

/* False, after saying why, if the recording could not be written. Zero needs no closing. */
bool tape_close(Tape *tape);
