/* One game in its arena: loading it, ticking it, drawing it and reloading it.
 *
 * After OUTCOME_FAILED or OUTCOME_CLOSED the arena may be in any state, and nothing more may run
 * until a snapshot is restored or the game is started again. */
#pragma once

#include "app/options.h"
#include "bindings/host.h"
#include "timeline/input_log.h"

typedef struct Game {
    Host host;
    Folder folder;
    Assets assets;
    Saves saves;
    InputLog log;
    Config config;
    size_t memory_limit;
    int64_t steps; /* Ticks run. Unlike rt.tick it goes on through rt.restart, as the log does. */
} Game;

/* What a reload has to say: what changed on the first line, then one note a line. */
typedef struct Report {
    char text[8192];
} Report;

/* Finds the game, reads the replay and reserves memory. Call game_close even if it fails. */
bool game_open(Game *game, const Options *options, Error *error);
void game_close(Game *game);

/* Drops all state and loads the game. */
Outcome game_start(Game *game);

/* Runs the next tick with its logged input. */
Outcome game_tick(Game *game);

/* Starts again for rt.restart, keeping what the player holds down. */
Outcome game_restart(Game *game);
Outcome game_draw(Game *game, Canvas *canvas, double alpha);

/* Loads the source on the side and merges it into the running game. */
Outcome game_merge(Game *game, Report *report);

/* Frees what a load or a merge has left behind. */
Outcome game_collect(Game *game);

/* Calls rt.reloaded. */
Outcome game_announce_reload(Game *game);

/* Evaluates an expression or statements, and prints the results. */
Outcome game_eval(Game *game, const char *source);

/* Reads what the game has configured into `config`: for after a snapshot is restored. */
void game_read_config(Game *game);

/* Writes the last failure to standard error. */
void game_print_failure(const Game *game);
