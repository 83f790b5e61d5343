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
    double watchdog; /* Seconds. */
    size_t memory;   /* Bytes. */
    char **arguments;
    int argument_count;
} Options;

extern const char options_help[];

bool options_parse(Options *options, int count, char **words, Error *error);
