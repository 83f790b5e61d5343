/* Replay files: input as text that a person can type. docs/formats.md describes the format. */
#pragma once

#include "sim/input_log.h"

#define REPLAY_VERSION 1

/* What a recorded run was given, apart from its input. */
typedef enum HeaderFieldKind {
    HEADER_ARGUMENT, /* `name` is one of rt.args. */
    HEADER_SOURCE,   /* A file that the game read; `hash` is 0 if it was missing. */
    HEADER_SAVE,     /* A save that it read; `text.data` is NULL if there was none. */
    HEADER_KIND_COUNT
} HeaderFieldKind;

extern const char *const header_field_names[HEADER_KIND_COUNT];

typedef struct HeaderField {
    HeaderFieldKind kind;
    Bytes name, text;
    uint64_t hash;
} HeaderField;

/* A hash of the game's state after a tick. */
typedef struct Check {
    int64_t tick;
    uint64_t hash;
} Check;

typedef struct Replay {
    InputLog log;
    int64_t last_tick;
    bool has_seed, has_time;
    int64_t seed, time;
    char runtime[64]; /* The version that recorded it; empty if it was typed. */
    int64_t edited;   /* The tick after which the game was edited, or INT64_MAX. */
    int cut_line;     /* The line in which a crash cut it off, or 0. */
    HeaderField *header_fields;
    Check *checks;
    size_t header_field_count, check_count;
} Replay;

/* Reads UTF-8 `text`. An error starts "name:line:". Call replay_free either way. */
bool replay_parse(Replay *replay, const char *name, const char *text, size_t size, Error *error);
void replay_free(Replay *replay);

/* NULL if it has none for that tick. */
const Check *replay_check(const Replay *replay, int64_t tick);
