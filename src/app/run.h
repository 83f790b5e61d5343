/* The two ways to run an opened game. Each returns the exit status. */
#pragma once

#include "app/options.h"
#include "sim/game.h"

int run_headless(Game *game, const Options *options);
int run_in_window(Game *game, const Options *options);
