/* Parses replay files, which hold a run's input as text that a person can also type.
 * docs/formats.md describes the format. A Replay owns all of its memory. */
#pragma once

#include "sim/input_log.h"

#define REPLAY_VERSION 2 /* Of the format, not of the runtime. */

/* The lines that say what a recorded run was given besides its input, and that can repeat. */
typedef enum HeaderFieldKind {
    HEADER_ARGUMENT, /* `name` is one of rt.args. */
    HEADER_SOURCE,   /* A file that the game read; `hash` is 0 if it was missing. */
    HEADER_SAVE,     /* A save that the game read; `text.data` is NULL if there was none. */
    HEADER_SAVES,    /* `text` holds the names that rt.save.list found, each ended by a zero. */
    HEADER_KIND_COUNT
} HeaderFieldKind;

/* The first word of each kind of line. */
extern const char *const header_field_names[HEADER_KIND_COUNT];

typedef struct HeaderField {
    HeaderFieldKind kind;
    Bytes name, text;
    uint64_t hash;
} HeaderField;

/* The checksum of the game's state after a tick. */
typedef struct ReplayCheck {
    int64_t tick;
    uint64_t hash;
} ReplayCheck;

typedef struct Replay {
    InputLog log;
    int64_t last_tick;
    bool has_seed, has_time;
    int64_t seed, time; /* `time` is what os.time gave at the start. */
    char runtime[64];   /* The version of the runtime that recorded it; empty if it was typed. */
    int64_t edited;     /* The tick after which the game was edited, or INT64_MAX. */
    int cut_line;       /* The number of a last line that a crash left unfinished, or 0. */
    Layout layout;      /* The keyboard's, when the game loaded. */
    HeaderField *header_fields;
    ReplayCheck *checks; /* In order of tick. */
    size_t header_field_count, check_count;
} Replay;

/* Parses UTF-8 `text`. An error starts with "name:line:". Call replay_free even if it fails. */
bool replay_parse(Replay *replay, const char *name, const char *text, size_t size, Error *error);

/* Reads and parses a file. An error names it. `replay` must be zeroed, and later freed. */
bool replay_read(Replay *replay, const char *path, Error *error);
void replay_free(Replay *replay);

/* Returns NULL if the replay has no checksum for that tick. */
const ReplayCheck *replay_find_check(const Replay *replay, int64_t tick);
