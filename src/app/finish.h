/* The work that the command line asks for after a game has stopped: --screenshot and --eval.
 *
 * Each function does nothing if its option was not given. If it fails, it prints the reason to
 * standard error and returns false. */
#pragma once

#include "app/options.h"
#include "render/renderer.h"
#include "sim/game.h"

/* Call it before the game runs. It fails if the screenshot would overwrite anything but a PNG. */
bool finish_check_screenshot(const Options *options);

/* Saves `frame` as a PNG file. If `more` is not NULL, it is called with `context` to paint over the
 * frame first. It refuses to overwrite a file that the game has loaded. */
bool finish_screenshot(Game *game, const Options *options, Renderer *renderer,
                       const DrawList *frame, PaintMore *more, void *context);

/* Runs the Lua code of --eval in the game's scope. */
bool finish_eval(Game *game, const Options *options);
