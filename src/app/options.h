/* The command line. Its strings are not copied. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { EXIT_GAME_FAILED = 1, EXIT_WRONG_USAGE = 2 };

typedef struct Options {
    const char *game, *replay, *record, *screenshot, *eval, *save_dir;
    bool help, version, headless, has_seed;
    int64_t ticks; /* -1 for no limit. */
    int64_t seed;
    double watchdog;        /* Seconds. */
    double fps;             /* 0 for the display's rate, or headless for one frame a tick. */
    size_t memory, history; /* Bytes. */
    char **arguments;
    int argument_count;
} Options;

extern const char options_help[];

bool options_parse(Options *options, int count, char **words, Error *error);
