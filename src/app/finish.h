/* What the command line asks for once a game has stopped. */
#pragma once

#include "app/options.h"
#include "render/screenshot.h"
#include "sim/game.h"

/* Saves --screenshot of `frame`, with `overlay` if it is not NULL. False after a message. */
bool finish_screenshot(Game *game, const Options *options, const DrawList *frame, PaintMore *more,
                       void *context);

/* Runs --eval. False after a message. */
bool finish_eval(Game *game, const Options *options);
