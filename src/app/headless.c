/* Runs ticks as fast as they go, with no window, and stops at the first error. */
#include "app/finish.h"
#include "app/run.h"
#include "app/tape.h"

typedef struct Run {
    Game *game;
    const Options *options;
    Tape tape;
    Canvas frame;
    double frames_owed;
} Run;

static void print_news(Run *run) {
    if (!run->tape.news[0]) return;
    fflush(stdout);
    fprintf(stderr, "%s\n", run->tape.news);
    run->tape.news[0] = '\0';
}

/* Draws what a display at the rate of --fps would show until the next tick. */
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

static Outcome play(Run *run, int64_t ticks) {
    Game *game = run->game;
    Outcome outcome = game_start(game);
    game_reset_log(game);
    tape_begin(&run->tape);
    print_news(run);
    bool drawn = false;
    while (outcome == OUTCOME_DONE && game->steps != ticks && !run->tape.diverged) {
        outcome = tape_tick(&run->tape);
        print_news(run);
        if (outcome == OUTCOME_DONE && game->host.restart_wanted) outcome = game_restart(game);
        drawn = outcome == OUTCOME_DONE && !run->options->fps;
        if (outcome == OUTCOME_DONE)
            outcome = drawn ? game_draw(game, &run->frame, 1) : draw_frames(run);
    }
    if (outcome == OUTCOME_DONE) tape_finish(&run->tape);
    /* A screenshot shows the state in which the game ended, even if that was before any frame. */
    if (outcome != OUTCOME_FAILED && run->frame.marks && !drawn)
        outcome = game_draw(game, &run->frame, 1);
    return outcome;
}

int run_headless(Game *game, const Options *options) {
    int64_t ticks = options->ticks < 0 && options->replay ? game->replay_end : options->ticks;
    Run run = {.game = game, .options = options};
    Error error = {"runtime: out of memory"};
    bool good = (!options->screenshot || canvas_init(&run.frame)) &&
                tape_open(&run.tape, game, options, &error);
    if (!good) {
        fprintf(stderr, "%s\n", error.message);
    } else if (play(&run, ticks) == OUTCOME_FAILED) {
        game_print_failure(game);
        good = false;
    } else {
        good = finish_screenshot(game, options, &run.frame, NULL, NULL);
        good = !run.tape.diverged && finish_eval(game, options) && good;
    }
    good = tape_close(&run.tape) && good;
    canvas_free(&run.frame);
    return good ? game->host.quit_status : EXIT_GAME_FAILED;
}
