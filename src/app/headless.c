/* Runs ticks as fast as they go, with no window, and stops at the first error. */
#include "app/finish.h"
#include "app/run.h"

#include <stdio.h>

static Outcome play(Game *game, int64_t ticks, Canvas *frame) {
    Outcome outcome = game_start(game);
    bool drawn = false;
    while (outcome == OUTCOME_DONE && game->steps != ticks) {
        outcome = game_tick(game);
        if (outcome == OUTCOME_DONE && game->host.restart_wanted) outcome = game_restart(game);
        drawn = outcome == OUTCOME_DONE;
        if (drawn) outcome = game_draw(game, frame, 1);
    }
    /* A screenshot shows the state in which the game ended, even if that was before any frame. */
    if (outcome != OUTCOME_FAILED && frame->marks && !drawn) outcome = game_draw(game, frame, 1);
    return outcome;
}

int run_headless(Game *game, const Options *options) {
    int64_t ticks =
        options->ticks < 0 && options->replay ? input_log_last_tick(&game->log) : options->ticks;
    Canvas frame = {0};
    bool good = !options->screenshot || canvas_init(&frame);
    if (!good) {
        fputs("runtime: out of memory\n", stderr);
    } else if (play(game, ticks, &frame) == OUTCOME_FAILED) {
        game_print_failure(game);
        good = false;
    } else {
        good = finish_screenshot(game, options, &frame, NULL, NULL);
        good = finish_eval(game, options) && good;
    }
    canvas_free(&frame);
    return good ? game->host.quit_status : EXIT_GAME_FAILED;
}
