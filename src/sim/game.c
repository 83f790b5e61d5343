#include "sim/game.h"

#include "bindings/bindings.h"
#include "bindings/gfx/frame.h"
#include "bindings/loop.h"
#include "core/assert.h"
#include "os/clock.h"
#include "script/coverage.h"
#include "script/watchdog.h"
#include "script/weak.h"

#include <lauxlib.h>
#include <stdio.h>
#include <string.h>

/* A profiled tick is slow, so few are. A prime does not fall in step with what a game does every so
 * many ticks. */
#define PROFILE_PERIOD 7

/* Every run of the game's Lua goes through here and says whether it is muted, so no run depends on
 * how the one before it ended. */
static Outcome run(Game *game, Effects effects, const char *label, lua_CFunction job,
                   void *context) {
    script_mute(&game->host.script, effects == EFFECTS_MUTED);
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
    loop_review_callbacks(L);
    return 0;
}

Outcome game_load(Game *game, Effects effects) {
    game->host.restart_wanted = false;
    arena_set_limit(game->host.script.arena, game->memory_limit);
    if (!script_open(&game->host.script)) return fail_with(game, "out of memory");
    game->host.script.state->now.input.layout = game->layout;
    return run(game, effects, NULL, start_job, NULL);
}

Outcome game_start(Game *game, Effects effects) {
    const Replay *replay = &game->replay;
    saves_forget(&game->saves);
    for (const HeaderField *field = replay->header_fields;
         field != replay->header_fields + replay->header_field_count; field++) {
        if (field->kind == HEADER_SAVE &&
            !saves_assume(&game->saves, field->name.data, field->text))
            return fail_with(game, "out of memory");
        if (field->kind == HEADER_SAVES && !saves_assume_names(&game->saves, field->text))
            return fail_with(game, "out of memory");
    }
    Outcome outcome = game_load(game, effects);
    if (outcome == OUTCOME_DONE || outcome == OUTCOME_QUIT)
        saves_tidy(&game->saves, game->config.id[0] ? game->config.id : NULL);
    return outcome;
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

Outcome game_restart(Game *game, Effects effects) {
    Input held = game->host.script.state->now.input;
    input_begin_tick(&held);
    Outcome outcome = run(game, effects, NULL, carry_over_job, &game->host.inherited_saves);
    if (outcome == OUTCOME_DONE) outcome = game_load(game, effects);
    bytes_free(&game->host.inherited_saves);
    if (outcome == OUTCOME_DONE) game->host.script.state->now.input = held;
    return outcome;
}

typedef struct Call {
    const char *callback;
    const double *argument; /* NULL if the callback takes none. */
} Call;

static int call_job(lua_State *L) {
    const Call *call = lua_touserdata(L, 1);
    if (!loop_push_callback(L, call->callback + strlen("rt."))) return 0;
    if (call->argument) lua_pushnumber(L, *call->argument);
    lua_call(L, call->argument != NULL, 0);
    return 0;
}

static Outcome call(Game *game, Effects effects, const char *callback, const double *argument) {
    return run(game, effects, callback, call_job, &(Call){callback, argument});
}

typedef struct Tick {
    Call update; /* First, for call_job. */
    bool is_checked, sweeps;
} Tick;

static int tick_job(lua_State *L) {
    const Tick *tick = lua_touserdata(L, 1);
    weak_hold(L);
    if (tick->sweeps) weak_sweep(L);
    if (tick->is_checked) coverage_begin(L);
    loop_announce_events(L);
    call_job(L);
    loop_review_callbacks(L);
    return 0;
}

Outcome game_tick(Game *game, Effects effects) {
    ASSERT(game->config.tick_rate > 0 && !game->host.draw_list);
    RunState *now = &game->host.script.state->now;
    double dt = 1 / game->config.tick_rate;
    /* Adding dt would accumulate rounding errors, so multiply unless the rate has changed. */
    bool steady = now->time == (double)now->tick * dt;
    now->tick++;
    now->time = steady ? (double)now->tick * dt : now->time + dt;
    input_log_play(&game->log, ++game->log_tick, &now->input);
    double start = clock_now();
    game->host.step_seconds = 0;
    game->clipboard.may_set = game->log_tick > game->replay_end;
    game->clipboard.may_get = game->clipboard.may_set && effects == EFFECTS_LIVE;
    bool is_profiled =
        game->profiler && effects == EFFECTS_LIVE && game->log_tick % PROFILE_PERIOD == 0;
    game->host.script.profiler = is_profiled ? game->profiler : NULL;
    /* The first sweep evens out what the collector did during the load. */
    Tick tick = {{"rt.update", &dt},
                 .is_checked = game->log_tick <= game->checked_until,
                 .sweeps = (now->tick - 1) % llround(game->config.tick_rate) == 0};
    Outcome outcome = run(game, effects, "rt.update", tick_job, &tick);
    game->clipboard.may_get = false;
    game->host.script.profiler = NULL;
    if (effects == EFFECTS_LIVE && !is_profiled)
        frame_stats_count_tick(&game->stats, clock_now() - start, game->host.step_seconds,
                               &game->host.usual);
    return outcome;
}

static int draw_job(lua_State *L) {
    weak_hold(L);
    gfx_begin_frame(L);
    call_job(L);
    gfx_end_frame(L);
    return 0;
}

static Outcome draw(Game *game, Effects effects, DrawList *draw_list, double alpha) {
    Host *host = &game->host;
    draw_list_begin(draw_list, game->config.width, game->config.height);
    host->draw_list = draw_list;
    host->alpha = alpha;
    host->script.drawing = true;
    double start = clock_now();
    Outcome outcome = run(game, effects, "rt.draw", draw_job, &(Call){"rt.draw", &alpha});
    if (effects == EFFECTS_LIVE) game->stats.this_frame.draw += clock_now() - start;
    host->script.drawing = false;
    host->alpha = 1;
    host->draw_list = NULL;
    if (outcome != OUTCOME_DONE || !draw_list->overflowed) return outcome;
    return fail_with(
        game, "rt.draw drew more than a million shapes, points or bytes of text, in one frame");
}

Outcome game_draw(Game *game, DrawList *draw_list, double alpha) {
    return draw(game, EFFECTS_LIVE, draw_list, alpha);
}

Outcome game_draw_unseen(Game *game) {
    DrawList discarded = {0};
    return draw(game, EFFECTS_MUTED, &discarded, 1);
}

Outcome game_run_tool(Game *game, lua_CFunction job, void *context) {
    Arena *arena = game->host.script.arena;
    size_t limit = RELOAD_MEMORY(arena_used(arena));
    if (limit > game->memory_limit) arena_set_limit(arena, limit);
    Outcome outcome = run(game, EFFECTS_LIVE, NULL, job, context);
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
    Outcome outcome = game_run_tool(game, merge_job, report);
    if (outcome != OUTCOME_QUIT) return outcome;
    return fail_with(game, "the new source quits while it loads");
}

static int collect_job(lua_State *L) {
    lua_gc(L, LUA_GCCOLLECT);
    return 0;
}

Outcome game_collect(Game *game) {
    return run(game, EFFECTS_LIVE, NULL, collect_job, NULL);
}

Outcome game_announce_reload(Game *game, Effects effects) {
    return call(game, effects, "rt.reloaded", NULL);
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
