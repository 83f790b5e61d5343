#include "sim/game.h"

#include "bindings/bindings.h"
#include "bindings/gfx/frame.h"
#include "bindings/loop.h"
#include "os/clock.h"
#include "script/watchdog.h"

#include <lauxlib.h>
#include <stdio.h>
#include <string.h>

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
    for (const HeaderField *field = replay->header_fields;
         field != replay->header_fields + replay->header_field_count; field++) {
        if (field->kind == HEADER_SAVE &&
            !saves_assume(&game->saves, field->name.data, field->text))
            return fail_with(game, "out of memory");
    }
    return load(game);
}

static int carry_over_job(lua_State *L) {
    Bytes *saves = lua_touserdata(L, 1);
    script_push_entry(L, "carry_over_saves");
    lua_call(L, 0, 1);
    watchdog_shield();
    *saves = bytes_copy(lua_tostring(L, -1), lua_rawlen(L, -1));
    watchdog_unshield();
    return saves->data ? 0 : luaL_error(L, "not enough memory");
}

Outcome game_restart(Game *game) {
    Input held = game->host.script.state->now.input;
    input_begin_tick(&held);
    Outcome outcome = run(game, NULL, carry_over_job, &game->host.inherited_saves);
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
    if (!loop_push_callback(L, call->callback + strlen("rt."))) return 0;
    if (call->argument) lua_pushnumber(L, *call->argument);
    lua_call(L, call->argument != NULL, 0);
    return 0;
}

static Outcome call(Game *game, const char *callback, const double *argument) {
    return run(game, callback, call_job, &(Call){callback, argument});
}

Outcome game_tick(Game *game) {
    RunState *now = &game->host.script.state->now;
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
        frame_stats_count_tick(&game->stats, clock_now() - start, game->host.step_seconds,
                               &game->host.usual);
    return outcome;
}

static int draw_job(lua_State *L) {
    gfx_begin_frame(L);
    call_job(L);
    gfx_end_frame(L);
    return 0;
}

Outcome game_draw(Game *game, DrawList *draw_list, double alpha) {
    Host *host = &game->host;
    draw_list_begin(draw_list, game->config.width, game->config.height);
    host->draw_list = draw_list;
    host->alpha = alpha;
    host->script.drawing = true;
    double start = clock_now();
    Outcome outcome = run(game, "rt.draw", draw_job, &(Call){"rt.draw", &alpha});
    game->stats.this_frame.draw += clock_now() - start;
    host->script.drawing = false;
    host->alpha = 1;
    host->draw_list = NULL;
    if (outcome != OUTCOME_DONE || !draw_list->overflowed) return outcome;
    return fail_with(
        game, "rt.draw drew more than a million shapes, points or bytes of text, in one frame");
}

Outcome game_run_with_room(Game *game, lua_CFunction job, void *context) {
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
    Outcome outcome = game_run_with_room(game, merge_job, report);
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
