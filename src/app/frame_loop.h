/* Plays a game in a window, in real time.
 *
 * Each pass of the loop is one frame. It polls input, reloads any source file that has been saved,
 * runs the ticks that are due, calls rt.draw, updates the sound, shows the frame and waits.
 * docs/architecture.md follows a frame through the layers. Errors go to standard error. */
#pragma once

#include "app/options.h"
#include "sim/game.h"

/* Plays `game`, which must be open, until it quits, the window is closed or --ticks is reached.
 * Returns the process's exit status. */
int run_in_window(Game *game, const Options *options);

/* The rest is the same in steps that never wait, for a browser, which has the loop itself. */

typedef struct Loop Loop;

/* Loads the game and opens its window. NULL on failure. An error in the game is no such failure. */
Loop *loop_open(Game *game, const Options *options);

/* Does one frame. False once there are to be no more. */
bool loop_frame(Loop *loop);

/* Whether an error has stopped a packed game for good. */
bool loop_has_stopped(const Loop *loop);

/* Frees the loop, and returns the exit status. */
int loop_close(Loop *loop);
