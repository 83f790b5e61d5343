/* Opening a game: its folder, its replay and its memory. */
#include "sim/game.h"

#include "bindings/config.h"
#include "os/clock.h"
#include "script/watchdog.h"

#include <stdlib.h>

static const char *default_title(const Game *game) {
    return game->folder.pack ? game->folder.game.name : game->folder.game.main;
}

static int64_t choose_seed(const GameOptions *options, const Replay *replay) {
    if (options->has_seed) return options->seed;
    if (replay->has_seed) return replay->seed;
    return options->headless ? 0 : clock_calendar_microseconds();
}

/* Gives the game the arguments with which the replay was recorded. */
static bool take_arguments(Game *game) {
    const Replay *replay = &game->replay;
    game->host.arguments = game->arguments = calloc(replay->header_field_count + 1, sizeof(char *));
    for (size_t i = 0; game->arguments && i < replay->header_field_count; i++) {
        if (replay->header_fields[i].kind == HEADER_ARGUMENT)
            game->arguments[game->host.argument_count++] = replay->header_fields[i].name.data;
    }
    return game->arguments;
}

void game_reset_log(Game *game) {
    const InputLog *given = &game->replay.log;
    game->log.count = 0;
    game->replay_end = game->replay.last_tick;
    for (size_t i = 0; i < given->count; i++)
        input_log_add(&game->log, given->events[i].tick, given->events[i].event);
}

bool game_open(Game *game, const GameOptions *options, Error *error) {
    *game = (Game){0};
    Replay *replay = &game->replay;
    if (!folder_open(&game->folder, options->path, error)) return false;
    if (options->replay && !replay_read(replay, options->replay, error)) return false;
    game->replay_end = replay->last_tick;
    Limits fixed = {options->watchdog, options->memory};
    if (!fixed.seconds && game->folder.pack) fixed.seconds = INFINITY;
    if (!fixed.bytes) fixed.bytes = clamp_size((uint64_t)game->folder.game.memory * MEBIBYTE);
    game->memory_limit = fixed.bytes ? fixed.bytes : ARENA_DEFAULT_CAPACITY;
    game->layout = replay->layout;
    game->clipboard = (Clipboard){.log = &game->log, .log_tick = &game->log_tick};
    game->assets.folder = &game->folder;
    game->saves = (Saves){.folder = options->save_dir,
                          .default_id = game->folder.game.name,
                          .on_disk = options->save_dir || !(options->headless || options->replay)};
    game->config = config_read(NULL, default_title(game));
    bool reloadable = !options->headless && !game->folder.pack;
    /* Such a game has three snapshots at times. */
    Arena *arena = arena_create_up_to(RELOAD_MEMORY(game->memory_limit), reloadable ? 3 : 1);
    game->host =
        (Host){.script = {.arena = arena,
                          .folder = &game->folder,
                          .seed = choose_seed(options, replay),
                          .start_time = replay->has_time ? replay->time
                                                         : clock_calendar_microseconds() / 1000000,
                          .host = &game->host},
               .assets = &game->assets,
               .fonts.assets = &game->assets,
               .saves = &game->saves,
               .fixed_limits = fixed,
               .clipboard = clipboard_access(&game->clipboard),
               .alpha = 1,
               .arguments = options->arguments,
               .argument_count = options->argument_count,
               .reloadable = reloadable};
    if (!options->arguments && !take_arguments(game))
        return error_set(error, "runtime: out of memory");
    return arena || error_set(error, "runtime: cannot reserve memory for the game");
}

void game_close(Game *game) {
    input_log_free(&game->log);
    clipboard_free(&game->clipboard);
    replay_free(&game->replay);
    free(game->arguments);
    saves_forget(&game->saves);
    fonts_close(&game->host.fonts);
    assets_free(&game->assets);
    folder_close(&game->folder);
    arena_destroy(game->host.script.arena);
}

void game_read_config(Game *game) {
    game->config = config_read(game->host.script.state->thread, default_title(game));
    Limits limits = config_limits(&game->host, &game->config);
    watchdog_set_limit(limits.seconds);
    game->memory_limit = limits.bytes;
    arena_set_limit(game->host.script.arena, limits.bytes);
}
