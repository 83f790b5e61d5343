/* Plays a game with no window and no sound, as fast as its ticks will run: --headless.
 *
 * There is no reloading and no rewinding, and the first error ends the run. rt.draw is still
 * called, but its commands are kept only if --screenshot needs them. */
#pragma once

#include "app/options.h"
#include "sim/game.h"

/* Plays `game`, which must be open, until it quits or fails, or reaches --ticks or the end of its
 * replay. Errors go to standard error. Returns the process's exit status. */
int run_headless(Game *game, const Options *options);
