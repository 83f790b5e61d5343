/* The command line. Its strings are not copied. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { EXIT_GAME_FAILED = 1, EXIT_WRONG_USAGE = 2 };

typedef enum Task { TASK_PLAY, TASK_WELCOME, TASK_NEW, TASK_PACK } Task;

typedef struct Options {
    Task task;
    const char *program, *output;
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

/* A packed game is its own GAME, and has no other tasks. */
bool options_parse(Options *options, int count, char **words, Error *error);
void options_print_help(const Options *options);
