/* Writes a replay file while the game is played.
 *
 * A tick's input is flushed before the tick runs, so the file survives a crash. When ticks are
 * rewound and played again, the file is truncated and written again from there. A failure to write
 * does not stop the game: it is remembered, and recorder_close reports it. */
#pragma once

#include "sim/replay/replay.h"

#include <stdio.h>

/* Where to truncate the file in order to drop the lines of `tick` and all later ticks. */
typedef struct Bookmark {
    int64_t tick;
    long offset;
    size_t header_size; /* How many bytes of the header lie before `offset`. */
} Bookmark;

typedef struct Recorder {
    FILE *file;
    int first_errno; /* Of the first failure, or 0. */
    int64_t ticks;   /* The last tick that was recorded. */
    int64_t edited;  /* The tick after which the game was first edited, or INT64_MAX. */

    /* The lines that belong to no tick. A game can read a new file at any time, so they may be
     * anywhere in the recording. They are kept here to be written again after a truncation. */
    Bytes header;
    size_t header_written; /* How many of those bytes are in the file. */

    Bookmark *bookmarks;
    size_t bookmark_count;
} Recorder;

/* Creates or empties the file. Errors from here and from recorder_close do not name it. Call
 * recorder_close only if this succeeds. */
bool recorder_open(Recorder *recorder, const char *path, Error *error);

/* Writes the first lines, discarding anything recorded so far. `runtime` is our version. */
void recorder_begin(Recorder *recorder, const char *runtime, int64_t seed, int64_t time);
void recorder_header_field(Recorder *recorder, const HeaderField *field);
void recorder_layout(Recorder *recorder, const Layout *layout);

/* Records that something other than input changed the game after `tick`. */
void recorder_edited(Recorder *recorder, int64_t tick);

/* Writes the events of `tick`. If that tick was recorded before, it first drops the lines of that
 * tick and all later ones. */
void recorder_tick(Recorder *recorder, const InputLog *log, int64_t tick);

/* Writes the events from the index `first` on that were logged while the last recorded tick ran. */
void recorder_events(Recorder *recorder, const InputLog *log, size_t first);

/* Writes the checksum of the game after the last recorded tick. */
void recorder_check(Recorder *recorder, uint64_t hash);

/* Returns false if anything could not be written. If `durable`, it waits until the file would
 * survive a loss of power. */
bool recorder_close(Recorder *recorder, bool durable, Error *error);
