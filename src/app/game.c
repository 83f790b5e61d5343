#include "app/game.h"

#include "bindings/bindings.h"
#include "files/file.h"
#include "platform/clock.h"
#include "script/watchdog.h"

#include <lauxlib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* A reload holds the program twice, and must work when the game has used up all that it may. */
#define RELOAD_ROOM(used) (3 * (used) + 64 * MEBIBYTE)

static const char *default_title(const Game *game) {
    return game->folder.pack ? game->folder.game.name : game->folder.game.main;
}

bool game_read_replay(const char *path, Replay *replay, Error *error) {
    Bytes text;
    Error cause;
    bool read = file_read(path, &text, &cause) && text_decode(&text, &cause);
    if (!read) error_set(error, "%s: %s", path, cause.message);
    read = read && replay_parse(replay, path, text.data, text.size, error);
    bytes_free(&text);
    return read;
}

static int64_t choose_seed(const Options *options, const Replay *replay) {
    if (options->has_seed) return options->seed;
    if (replay->has_seed) return replay->seed;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return options->headless ? 0 : now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

/* Gives the game the arguments with which the replay was recorded. */
static bool take_arguments(Game *game) {
    const Replay *replay = &game->replay;
    game->host.arguments = game->arguments = calloc(replay->fact_count + 1, sizeof(char *));
    for (size_t i = 0; game->arguments && i < replay->fact_count; i++) {
        if (replay->facts[i].kind == FACT_ARGUMENT)
            game->arguments[game->host.argument_count++] = replay->facts[i].name.data;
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

bool game_open(Game *game, const Options *options, Error *error) {
    *game = (Game){.memory_limit = options->memory};
    Replay *replay = &game->replay;
    if (!folder_open(&game->folder, options->game, error)) return false;
    if (options->replay && !game_read_replay(options->replay, replay, error)) return false;
    game->replay_end = replay->last_tick;
    game->assets.folder = &game->folder;
    game->saves = (Saves){.folder = options->save_dir,
                          .default_id = game->folder.game.name,
                          .on_disk = options->save_dir || !(options->headless || options->replay)};
    game->config = bindings_config(NULL, default_title(game));
    game->host = (Host){.script = {.arena = arena_create(RELOAD_ROOM(options->memory)),
                                   .folder = &game->folder,
                                   .seed = choose_seed(options, replay),
                                   .start_time = replay->has_time ? replay->time : time(NULL),
                                   .host = &game->host},
                        .assets = &game->assets,
                        .fonts = {&game->assets},
                        .saves = &game->saves,
                        .alpha = 1,
                        .arguments = options->arguments,
                        .argument_count = options->argument_count,
                        .reloadable = !options->headless && !game->folder.pack};
    if (!options->arguments && !take_arguments(game))
        return error_set(error, "runtime: out of memory");
    return game->host.script.arena ||
           error_set(error, "runtime: cannot reserve memory for the game; try a smaller --memory");
}

void game_close(Game *game) {
    input_log_free(&game->log);
    replay_free(&game->replay);
    free(game->arguments);
    saves_forget(&game->saves);
    fonts_close(&game->host.fonts);
    assets_free(&game->assets);
    folder_close(&game->folder);
    arena_destroy(game->host.script.arena);
}

void game_read_config(Game *game) {
    game->config = bindings_config(game->host.script.state->thread, default_title(game));
}

static Outcome run(Game *game, const char *label, lua_CFunction job, void *context) {
    Outcome outcome = script_run(&game->host.script, label, job, context);
    if (outcome == OUTCOME_DONE || outcome == OUTCOME_QUIT) game_read_config(game);
    return outcome;
}

static Outcome fail_with(Game *game, const char *message) {
    Failure *failure = &game->host.script.failure;
    *failure = (Failure){0};
    snprintf(failure->message, sizeof failure->message, "%s: %s", game->folder.game.main, message);
    return OUTCOME_FAILED;
}

static int start_job(lua_State *L) {
    bindings_open(L);
    script_push_entry(L, "start");
    lua_call(L, 0, 0);
    return 0;
}

static Outcome load(Game *game) {
    game->host.restart_wanted = false;
    arena_set_limit(game->host.script.arena, game->memory_limit);
    if (!script_open(&game->host.script)) return fail_with(game, "out of memory");
    return run(game, NULL, start_job, NULL);
}

Outcome game_start(Game *game) {
    const Replay *replay = &game->replay;
    saves_forget(&game->saves);
    for (const Fact *fact = replay->facts; fact != replay->facts + replay->fact_count; fact++) {
        if (fact->kind == FACT_SAVE && !saves_assume(&game->saves, fact->name.data, fact->text))
            return fail_with(game, "out of memory");
    }
    return load(game);
}

static int bequeath_job(lua_State *L) {
    Bytes *saves = lua_touserdata(L, 1);
    script_push_entry(L, "bequeath_saves");
    lua_call(L, 0, 1);
    watchdog_shield();
    *saves = bytes_copy(lua_tostring(L, -1), lua_rawlen(L, -1));
    watchdog_unshield();
    return saves->data ? 0 : luaL_error(L, "not enough memory");
}

Outcome game_restart(Game *game) {
    Input held = game->host.script.state->now.input;
    input_begin_tick(&held);
    Outcome outcome = run(game, NULL, bequeath_job, &game->host.inherited_saves);
    if (outcome == OUTCOME_DONE) outcome = load(game);
    bytes_free(&game->host.inherited_saves);
    if (outcome == OUTCOME_DONE) game->host.script.state->now.input = held;
    return outcome;
}

typedef struct Call {
    const char *callback;
    const double *argument; /* NULL for none. */
} Call;

static int call_job(lua_State *L) {
    const Call *call = lua_touserdata(L, 1);
    if (!bindings_push_callback(L, call->callback + strlen("rt."))) return 0;
    if (call->argument) lua_pushnumber(L, *call->argument);
    lua_call(L, call->argument != NULL, 0);
    return 0;
}

static Outcome call(Game *game, const char *callback, const double *argument) {
    return run(game, callback, call_job, &(Call){callback, argument});
}

Outcome game_tick(Game *game) {
    Moment *now = &game->host.script.state->now;
    double dt = 1 / game->config.tick_rate;
    /* Time is tick × dt, free of rounding errors, for as long as the rate has not been changed. */
    bool steady = now->time == (double)now->tick * dt;
    now->tick++;
    now->time = steady ? (double)now->tick * dt : now->time + dt;
    input_log_play(&game->log, ++game->steps, &now->input);
    double start = clock_now();
    game->host.step_seconds = 0;
    Outcome outcome = call(game, "rt.update", &dt);
    if (!game->host.script.muted)
        meter_count_tick(&game->meter, clock_now() - start, game->host.step_seconds,
                         &game->host.usual);
    return outcome;
}

Outcome game_draw(Game *game, Canvas *canvas, double alpha) {
    Host *host = &game->host;
    canvas_begin(canvas, game->config.width, game->config.height);
    host->canvas = canvas;
    host->alpha = alpha;
    host->script.drawing = true;
    double start = clock_now();
    Outcome outcome = call(game, "rt.draw", &alpha);
    game->meter.this_frame.draw += clock_now() - start;
    canvas_look(canvas, PLAIN_VIEW);
    host->script.drawing = false;
    host->alpha = 1;
    host->canvas = NULL;
    if (outcome != OUTCOME_DONE || !canvas->overflowed) return outcome;
    return fail_with(
        game, "rt.draw drew more than a million shapes, points or bytes of text, in one frame");
}

/* For the runtime's own work, which the game's limit should not stop. */
static Outcome run_with_room(Game *game, lua_CFunction job, void *context) {
    Arena *arena = game->host.script.arena;
    size_t room = RELOAD_ROOM(arena_used(arena));
    if (room > game->memory_limit) arena_set_limit(arena, room);
    Outcome outcome = run(game, NULL, job, context);
    arena_set_limit(arena, game->memory_limit);
    return outcome;
}

static int merge_job(lua_State *L) {
    Report *report = lua_touserdata(L, 1);
    script_push_entry(L, "reload");
    lua_call(L, 0, 1);
    snprintf(report->text, sizeof report->text, "%s", lua_tostring(L, -1));
    return 0;
}

Outcome game_merge(Game *game, Report *report) {
    Outcome outcome = run_with_room(game, merge_job, report);
    game->host.script.muted = false;
    if (outcome != OUTCOME_QUIT) return outcome;
    return fail_with(game, "the new source quits while it loads");
}

static int collect_job(lua_State *L) {
    lua_gc(L, LUA_GCCOLLECT);
    return 0;
}

Outcome game_collect(Game *game) {
    return run(game, NULL, collect_job, NULL);
}

Outcome game_announce_reload(Game *game) {
    return call(game, "rt.reloaded", NULL);
}

static int eval_job(lua_State *L) {
    const char *const *source = lua_touserdata(L, 1);
    script_push_entry(L, "eval");
    lua_pushstring(L, *source);
    lua_call(L, 1, 0);
    return 0;
}

Outcome game_eval(Game *game, const char *source) {
    return run_with_room(game, eval_job, &source);
}

typedef struct Question {
    const char *source;
    BodyPlace body;
    Report *answer;
    bool changed;
} Question;

/* Adds the string on top of the stack to the answer, which then ends with no newline. */
static void finish_answer(lua_State *L, Report *answer) {
    size_t used = strlen(answer->text);
    snprintf(answer->text + used, sizeof answer->text - used, "%s", lua_tostring(L, -1));
    used = strlen(answer->text);
    if (used && answer->text[used - 1] == '\n') answer->text[used - 1] = '\0';
}

static int command_job(lua_State *L) {
    Question *question = lua_touserdata(L, 1);
    watchdog_restart(false);
    uint64_t before = inspect_checksum(L);
    script_push_entry(L, "command");
    lua_pushstring(L, question->source);
    lua_call(L, 1, 2);
    watchdog_restart(false);
    question->changed = !lua_toboolean(L, -1) || inspect_checksum(L) != before;
    lua_pop(L, 1);
    finish_answer(L, question->answer);
    return 0;
}

Outcome game_command(Game *game, const char *source, Report *answer, bool *changed) {
    Script *script = &game->host.script;
    Question question = {source, .answer = answer};
    answer->text[0] = '\0';
    script->echo = answer->text;
    script->echo_size = sizeof answer->text;
    Outcome outcome = run_with_room(game, command_job, &question);
    script->echo = NULL;
    *changed = question.changed;
    return outcome;
}

static int describe_job(lua_State *L) {
    const Question *question = lua_touserdata(L, 1);
    script_push_entry(L, "describe");
    inspect_push_body(L, question->body);
    lua_call(L, 1, 1);
    finish_answer(L, question->answer);
    return 0;
}

Outcome game_describe(Game *game, BodyPlace body, Report *fields) {
    fields->text[0] = '\0';
    return run_with_room(game, describe_job, &(Question){.body = body, .answer = fields});
}

static int checksum_job(lua_State *L) {
    uint64_t *hash = lua_touserdata(L, 1);
    watchdog_restart(false);
    *hash = inspect_checksum(L);
    return 0;
}

Outcome game_checksum(Game *game, uint64_t *hash) {
    return run_with_room(game, checksum_job, hash);
}

void game_print_failure(const Game *game) {
    const Failure *failure = &game->host.script.failure;
    fflush(stdout);
    fprintf(stderr, "%s\n", failure->message);
    if (failure->source[0]) fprintf(stderr, "    %s\n", failure->source);
    const char *end = failure->traceback + strlen(failure->traceback);
    for (const char *next = failure->traceback; next < end;) {
        const char *line = next, *stop = text_take_line(&next, end);
        fprintf(stderr, "  %.*s\n", (int)(stop - line), line);
    }
}
