/* Writes a replay file as the game is played. Each line reaches the system before the tick that it
 * describes is run, so the file survives a crash. A failure to write is kept for recorder_close. */
#pragma once

#include "sim/replay/replay.h"

#include <stdio.h>

/* Where the lines of a tick, and of all after it, begin. */
typedef struct Bookmark {
    int64_t tick;
    long offset;
    size_t header_size;
} Bookmark;

typedef struct Recorder {
    FILE *file;
    int problem;    /* The first errno, or 0. */
    int64_t ticks;  /* The last one written. */
    int64_t edited; /* As in a Replay. */
    Bytes header; /* The lines that hold for any rewind, kept so that they can be written again. */
    size_t header_written; /* How many of those bytes are in the file. */
    Bookmark *bookmarks;
    size_t bookmark_count;
} Recorder;

/* Errors give the cause alone. Call recorder_close only if it succeeds. */
bool recorder_open(Recorder *recorder, const char *path, Error *error);

/* Starts the file, or starts it again. */
void recorder_begin(Recorder *recorder, const char *runtime, int64_t seed, int64_t time);
void recorder_header_field(Recorder *recorder, const HeaderField *field);

/* The game was changed after `tick`, by something other than its input. */
void recorder_edited(Recorder *recorder, int64_t tick);

/* Writes the events of `tick`. If it has been written before, all from there on is dropped first.
 */
void recorder_tick(Recorder *recorder, const InputLog *log, int64_t tick);

/* For the last tick written. */
void recorder_check(Recorder *recorder, uint64_t hash);
bool recorder_close(Recorder *recorder, Error *error);
