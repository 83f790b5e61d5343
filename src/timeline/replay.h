/* Replay files: input as text that a person can type. docs/formats.md describes the format. */
#pragma once

#include "timeline/input_log.h"

#define REPLAY_VERSION 1

/* What a recorded run was given, apart from its input. */
typedef enum FactKind {
    FACT_ARGUMENT, /* `name` is one of rt.args. */
    FACT_SOURCE,   /* A file that the game read; `hash` is 0 if it was missing. */
    FACT_SAVE,     /* A save that it read; `text.data` is NULL if there was none. */
    FACT_KIND_COUNT
} FactKind;

extern const char *const fact_names[FACT_KIND_COUNT];

typedef struct Fact {
    FactKind kind;
    Bytes name, text;
    uint64_t hash;
} Fact;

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
    Fact *facts;
    Check *checks;
    size_t fact_count, check_count;
} Replay;

/* Reads UTF-8 `text`. An error starts "name:line:". Call replay_free either way. */
bool replay_parse(Replay *replay, const char *name, const char *text, size_t size, Error *error);
void replay_free(Replay *replay);

/* NULL if it has none for that tick. */
const Check *replay_check(const Replay *replay, int64_t tick);
