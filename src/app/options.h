/* Parses the command line. docs/running.md describes the options.
 *
 * The strings in Options point into argv. They are NULL for options that were not given. */
#pragma once

#include "app/players.h"
#include "core/error.h"
#include "sim/game_options.h"

#include <stddef.h>
#include <stdint.h>

/* What the command line asks for. See app/commands.h for all but TASK_PLAY. */
typedef enum Task { TASK_PLAY, TASK_WELCOME, TASK_NEW, TASK_PACK } Task;

typedef struct Options {
    Task task;
    const char *program; /* argv[0], for messages. */
    const char *output;  /* -o, for `runtime pack`. */
    Target target;       /* --for, likewise. */
    GameOptions game;
    const char *screenshot, *eval;
    bool help, version, notices;
    int64_t ticks;   /* Stop after this many; -1 for no limit. */
    double fps;      /* 0 means the display's rate in a window, and one frame a tick headless. */
    int64_t threads; /* For the physics. 0 means as many as suit the machine. */
} Options;

/* `count` and `words` are argc and argv. Returns false, and fills `error`, for wrong usage.
 *
 * An executable made by `runtime pack` plays the game that is attached to it, so it takes no GAME
 * argument and has no subcommands. */
bool options_parse(Options *options, int count, char **words, Error *error);

/* Prints the text of --help to standard output. */
void options_print_help(const Options *options);
