/* One game: its Lua state, its files and its input, and the calls that load, tick, draw and reload
 * it. It knows nothing of windows or real time, so the same code runs headless.
 *
 * A function that returns an Outcome runs Lua. After OUTCOME_FAILED or OUTCOME_CLOSED the arena may
 * be in any state, and nothing more may run until a snapshot is restored or the game is loaded
 * again. `host.script.failure` describes a failure. */
#pragma once

#include "bindings/host.h"
#include "sim/clipboard.h"
#include "sim/frame_stats.h"
#include "sim/game_options.h"
#include "sim/replay/replay.h"

/* Whether the game's code may affect anything outside its own state. Code that is run a second
 * time, as for a rewind, is muted: it prints nothing and writes no saves. */
typedef enum Effects { EFFECTS_LIVE, EFFECTS_MUTED } Effects;

typedef struct Game {
    Host host;
    Folder folder;
    Assets assets;
    Saves saves;
    Replay replay; /* The one given with --replay; otherwise empty. */
    InputLog log;
    Clipboard clipboard;
    Layout layout;      /* The keyboard's, as every load sees it. Later changes are in the log. */
    int64_t replay_end; /* The player takes over from the replay after this log tick. */
    char **arguments;   /* The replay's rt.args, if the command line gave none. */
    FrameStats stats;
    struct Profiler *profiler; /* If not NULL, some of the ticks are profiled into it. Borrowed. */
    Config config;             /* A copy of rt.config's settings, refreshed after every run. */
    size_t memory_limit;
    int64_t checked_until; /* The last log tick after which game_checksum may be called. */

    /* How many ticks have run, which is also the game's position in the input log. Unlike rt.tick,
     * it keeps counting through rt.restart. In src/sim, "tick" always means this count. */
    int64_t log_tick;
} Game;

/* Lines of text for the author. For a reload, the first says what changed, and each of the others
 * is a note. */
typedef struct Report {
    char text[8192];
} Report;

/* Finds the game's files, reads the replay and reserves memory. It runs no Lua. Call game_close
 * even if it fails. */
bool game_open(Game *game, const GameOptions *options, Error *error);
void game_close(Game *game);

/* Discards the game's state and loads its source. The game sees its saves as they are now on the
 * disk, or as the replay recorded them. The caller sets `log_tick`. */
Outcome game_start(Game *game, Effects effects);

/* Like game_start, but the game sees its saves as they were at the last game_start. */
Outcome game_load(Game *game, Effects effects);

/* Carries out rt.restart: loads the source again, and carries over the saves that the game has
 * written and the keys that the player is holding. */
Outcome game_restart(Game *game, Effects effects);

/* Empties the input log, and copies the replay's input into it. */
void game_reset_log(Game *game);

/* Runs the next tick, with the input that the log has for it. Before rt.update it calls rt.focused
 * and rt.closing, if that input calls for them. A tick in which the window closes gives
 * OUTCOME_QUIT. */
Outcome game_tick(Game *game, Effects effects);

/* Has rt.draw fill `draw_list`. `alpha`, from 0 to 1, is how far the frame is between two ticks. */
Outcome game_draw(Game *game, DrawList *draw_list, double alpha);

/* Calls rt.draw muted, and discards the picture: for what it does to the game's state. */
Outcome game_draw_unseen(Game *game);

/* Loads the source as it is now beside the running game, and merges the differences into it. */
Outcome game_merge(Game *game, Report *report);

/* Runs a full garbage collection. */
Outcome game_collect(Game *game);

/* Calls rt.reloaded. */
Outcome game_announce_reload(Game *game, Effects effects);

/* Like script_run, for the runtime's own work. The memory limit is raised to RELOAD_MEMORY, so that
 * the work succeeds even when the game has reached its limit. */
Outcome game_run_tool(Game *game, lua_CFunction job, void *context);

/* Refreshes `config`, and the limits on time and memory, from the game's state. Call it after
 * restoring a snapshot. */
void game_read_config(Game *game);

/* Writes the last failure to standard error, with its source line and traceback. */
void game_print_failure(const Game *game);
