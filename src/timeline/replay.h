/* Replay files: input as text that a person can type. docs/replays.md describes the format. */
#pragma once

#include "timeline/input_log.h"

#define REPLAY_VERSION 1

typedef struct Replay {
    InputLog log;
    bool has_seed;
    int64_t seed;
} Replay;

/* Reads UTF-8 `text`. An error starts "name:line:" and leaves `replay` empty. Otherwise the caller
 * frees its log. */
bool replay_parse(Replay *replay, const char *name, const char *text, size_t size, Error *error);
