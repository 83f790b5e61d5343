/* Plays a game in a window, in real time.
 *
 * Each pass of the loop is one frame. It polls input, reloads any source file that has been saved,
 * runs the ticks that are due, calls rt.draw, updates the sound, shows the frame and waits.
 * docs/architecture.md follows a frame through the layers. */
#pragma once

#include "app/options.h"
#include "sim/game.h"

/* Plays `game`, which must be open, until it quits, the window is closed or --ticks is reached.
 * Errors go to standard error. Returns the process's exit status. */
int run_in_window(Game *game, const Options *options);
