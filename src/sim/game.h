/* One game in its arena: loading it, ticking it, drawing it and reloading it.
 *
 * After OUTCOME_FAILED or OUTCOME_CLOSED the arena may be in any state, and nothing more may run
 * until a snapshot is restored or the game is started again. */
#pragma once

#include "bindings/host.h"
#include "sim/frame_stats.h"
#include "sim/game_options.h"
#include "sim/replay/replay.h"

/* A reload holds the program twice, and must work when the game has used up all that it may. */
#define RELOAD_ROOM(used) (3 * (used) + 64 * MEBIBYTE)

typedef struct Game {
    Host host;
    Folder folder;
    Assets assets;
    Saves saves;
    Replay replay;
    InputLog log;
    int64_t replay_end; /* The player takes over after this tick. */
    char **arguments;   /* Those of the replay, if they are used. */
    FrameStats stats;
    Config config;
    size_t memory_limit;
    int64_t steps; /* Ticks run. Unlike rt.tick it goes on through rt.restart, as the log does. */
} Game;

/* What a reload has to say: what changed on the first line, then one note a line. */
typedef struct Report {
    char text[8192];
} Report;

/* Finds the game, reads the replay and reserves memory. Call game_close even if it fails. */
bool game_open(Game *game, const GameOptions *options, Error *error);
void game_close(Game *game);

/* An error names the file. Call replay_free either way. */
bool game_read_replay(const char *path, Replay *replay, Error *error);

/* Drops all state and loads the game, with its saves as they are now, or as the replay has them. */
Outcome game_start(Game *game);

/* Leaves only the replay's input in the log. */
void game_reset_log(Game *game);

/* Runs the next tick with its logged input. */
Outcome game_tick(Game *game);

/* Starts again for rt.restart, keeping what the player holds down. */
Outcome game_restart(Game *game);
Outcome game_draw(Game *game, DrawList *draw_list, double alpha);

/* Loads the source on the side and merges it into the running game. */
Outcome game_merge(Game *game, Report *report);

/* Frees what a load or a merge has left behind. */
Outcome game_collect(Game *game);

/* Calls rt.reloaded. */
Outcome game_announce_reload(Game *game);

/* As script_run, for the runtime's own work, which the game's limit on memory should not stop. */
Outcome game_run_with_room(Game *game, lua_CFunction job, void *context);

/* Reads what the game has configured into `config`: for after a snapshot is restored. */
void game_read_config(Game *game);

/* Writes the last failure to standard error. */
void game_print_failure(const Game *game);
