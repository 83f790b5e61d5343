#include "app/headless.h"

#include "app/finish.h"
#include "render/effects.h"
#include "sim/replay_session.h"

typedef struct Run {
    Game *game;
    const Options *options;
    ReplaySession replay_session;
    Renderer *renderer;
    DrawList frame, last_frame; /* They record only if there is to be a screenshot. */
    double frames_owed; /* With --fps: the fraction of a frame that is due and not yet drawn. */
} Run;

/* Prints any message about the replay or the recording, after the game's own output so far. */
static void print_messages(Run *run) {
    if (!run->replay_session.messages[0]) return;
    fflush(stdout);
    fprintf(stderr, "%s\n", run->replay_session.messages);
    run->replay_session.messages[0] = '\0';
}

/* Only the final frame is seen, but it may show what earlier ones have left on canvases. */
static Outcome draw_frame(Run *run, double alpha) {
    Game *game = run->game;
    if (!run->frame.commands) return game_draw(game, &run->frame, alpha);
    DrawList spare = run->last_frame;
    run->last_frame = run->frame;
    run->frame = spare;
    bool pixel_art = game->config.pixel_art;
    Outcome outcome = game_draw(game, &run->frame, alpha);
    Error error;
    if (outcome == OUTCOME_FAILED || draw_list_supersedes(&run->frame, &run->last_frame) ||
        renderer_skip(run->renderer, &run->last_frame, pixel_art, &error)) {
        return outcome;
    }
    Failure *failure = &game->host.script.failure;
    *failure = (Failure){0};
    snprintf(failure->message, sizeof failure->message, "%s", error.message);
    return OUTCOME_FAILED;
}

/* So that a test run notices a broken shader, though it paints nothing. */
static bool check_shaders(const Run *run) {
    Error error;
    if (renderer_check_shaders(run->renderer, &error)) return true;
    fprintf(stderr, "%s\n", error.message);
    return false;
}

/* Draws the frames that a display running at --fps would show between this tick and the next. */
static Outcome draw_frames(Run *run) {
    Game *game = run->game;
    double per_tick = run->options->fps / game->config.tick_rate;
    Outcome outcome = OUTCOME_DONE;
    run->frames_owed += per_tick;
    while (outcome == OUTCOME_DONE && run->frames_owed >= 1) {
        run->frames_owed -= 1;
        outcome = draw_frame(run, fmax(1 - run->frames_owed / per_tick, 0));
    }
    return outcome;
}

/* `ticks` is the number of ticks to run, or -1 for no limit. */
static Outcome play(Run *run, int64_t ticks) {
    Game *game = run->game;
    Outcome outcome = game_start(game, EFFECTS_LIVE);
    game_reset_log(game);
    replay_session_begin(&run->replay_session);
    print_messages(run);
    bool drawn = false;
    while (outcome == OUTCOME_DONE && game->log_tick != ticks && !run->replay_session.diverged) {
        outcome = replay_session_tick(&run->replay_session);
        print_messages(run);
        if (outcome == OUTCOME_DONE && game->host.restart_wanted)
            outcome = game_restart(game, EFFECTS_LIVE);
        drawn = outcome == OUTCOME_DONE && !run->options->fps;
        if (outcome == OUTCOME_DONE) outcome = drawn ? draw_frame(run, 1) : draw_frames(run);
    }
    if (outcome == OUTCOME_DONE) replay_session_finish(&run->replay_session);
    /* A screenshot shows the state in which the game ended, even if that was before any frame. */
    if (outcome != OUTCOME_FAILED && run->frame.commands && !drawn) outcome = draw_frame(run, 1);
    return outcome;
}

int run_headless(Game *game, const Options *options) {
    int64_t ticks = options->ticks < 0 && options->game.replay ? game->replay_end : options->ticks;
    Run run = {.game = game, .options = options};
    Error error = {"runtime: out of memory"};
    run.renderer = renderer_create((RenderWindow){0}, &game->host.fonts, &error);
    bool good =
        run.renderer &&
        (!options->screenshot || (draw_list_init(&run.frame) && draw_list_init(&run.last_frame))) &&
        replay_session_open(&run.replay_session, game, &options->game, &error);
    if (!good) {
        fprintf(stderr, "%s\n", error.message);
    } else if (play(&run, ticks) == OUTCOME_FAILED) {
        game_print_failure(game);
        good = false;
    } else {
        good = check_shaders(&run) &&
               finish_screenshot(game, options, run.renderer, &run.frame, NULL, NULL);
        good = !run.replay_session.diverged && finish_eval(game, options) && good;
    }
    good = replay_session_close(&run.replay_session) && good;
    renderer_destroy(run.renderer);
    draw_list_free(&run.frame);
    draw_list_free(&run.last_frame);
    return good ? game->host.quit_status : EXIT_GAME_FAILED;
}
