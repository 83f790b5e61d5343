#include "app/finish.h"

#include "sim/eval.h"

#include <stdio.h>

bool finish_screenshot(Game *game, const Options *options, const DrawList *frame, PaintMore *more,
                       void *context) {
    Error error;
    if (!options->screenshot || screenshot_save(options->screenshot, &game->host.fonts, frame,
                                                game->config.pixel_art, more, context, &error)) {
        return true;
    }
    fprintf(stderr, "%s\n", error.message);
    return false;
}

bool finish_eval(Game *game, const Options *options) {
    if (!options->eval || game_eval(game, options->eval) != OUTCOME_FAILED) return true;
    game_print_failure(game);
    return false;
}
