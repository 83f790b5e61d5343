/* The command line. Its strings are not copied. */
#pragma once

#include "core/error.h"
#include "sim/game_options.h"

#include <stddef.h>
#include <stdint.h>

typedef enum Task { TASK_PLAY, TASK_WELCOME, TASK_NEW, TASK_PACK } Task;

typedef struct Options {
    Task task;
    const char *program, *output;
    GameOptions game;
    const char *screenshot, *eval;
    bool help, version;
    int64_t ticks;   /* -1 for no limit. */
    double watchdog; /* Seconds. */
    double fps;      /* 0 for the display's rate, or headless for one frame a tick. */
} Options;

/* A packed game is its own GAME, and has no other tasks. */
bool options_parse(Options *options, int count, char **words, Error *error);
void options_print_help(const Options *options);
