/* How a game is to be run: the part of the command line that the simulation needs.
 * The strings are borrowed, and must outlive the game. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The exit statuses that the runtime chooses itself. */
enum { EXIT_GAME_FAILED = 1, EXIT_WRONG_USAGE = 2 };

typedef struct GameOptions {
    const char *path;            /* A script, a folder with main.lua, or a packed game. */
    const char *replay, *record; /* The replay files to play and to write. Either may be NULL. */
    const char *save_dir;        /* NULL for the game's own folder of saves. */
    bool headless;
    bool has_seed;
    int64_t seed;
    double watchdog;  /* How many seconds one tick, frame or load may run; 0 if not given. */
    size_t memory;    /* The most bytes that the game's state may take; 0 if not given. */
    size_t history;   /* The most bytes that the snapshots for rewinding may take. */
    char **arguments; /* What the game sees in rt.args. */
    int argument_count;
} GameOptions;
