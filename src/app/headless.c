#include "app/headless.h"

#include "app/finish.h"
#include "sim/replay_session.h"

typedef struct Run {
    Game *game;
    const Options *options;
    ReplaySession replay_session;
    DrawList frame;
    double frames_owed; /* With --fps: the fraction of a frame that is due and not yet drawn. */
} Run;

/* Prints any message about the replay or the recording, after the game's own output so far. */
static void print_messages(Run *run) {
    if (!run->replay_session.messages[0]) return;
    fflush(stdout);
    fprintf(stderr, "%s\n", run->replay_session.messages);
    run->replay_session.messages[0] = '\0';
}

/* Draws the frames that a display running at --fps would show between this tick and the next. */
static Outcome draw_frames(Run *run) {
    Game *game = run->game;
    double per_tick = run->options->fps / game->config.tick_rate;
    Outcome outcome = OUTCOME_DONE;
    run->frames_owed += per_tick;
    while (outcome == OUTCOME_DONE && run->frames_owed >= 1) {
        run->frames_owed -= 1;
        outcome = game_draw(game, &run->frame, fmax(1 - run->frames_owed / per_tick, 0));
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
        if (outcome == OUTCOME_DONE)
            outcome = drawn ? game_draw(game, &run->frame, 1) : draw_frames(run);
    }
    if (outcome == OUTCOME_DONE) replay_session_finish(&run->replay_session);
    /* A screenshot shows the state in which the game ended, even if that was before any frame. */
    if (outcome != OUTCOME_FAILED && run->frame.commands && !drawn)
        outcome = game_draw(game, &run->frame, 1);
    return outcome;
}

int run_headless(Game *game, const Options *options) {
    int64_t ticks = options->ticks < 0 && options->game.replay ? game->replay_end : options->ticks;
    Run run = {.game = game, .options = options};
    Error error = {"runtime: out of memory"};
    bool good = (!options->screenshot || draw_list_init(&run.frame)) &&
                replay_session_open(&run.replay_session, game, &options->game, &error);
    if (!good) {
        fprintf(stderr, "%s\n", error.message);
    } else if (play(&run, ticks) == OUTCOME_FAILED) {
        game_print_failure(game);
        good = false;
    } else {
        good = finish_screenshot(game, options, &run.frame, NULL, NULL);
        good = !run.replay_session.diverged && finish_eval(game, options) && good;
    }
    good = replay_session_close(&run.replay_session) && good;
    draw_list_free(&run.frame);
    return good ? game->host.quit_status : EXIT_GAME_FAILED;
}
