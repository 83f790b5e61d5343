/* The one game that a process plays. */
#pragma once

#include "app/options.h"
#include "script/watchdog.h"
#include "sim/game.h"

/* Opens the game, without loading it, and starts the watchdog. `poll` may be NULL. On failure it
 * prints the reason and returns NULL. Call play_close in either case. */
Game *play_open(const Options *options, WatchdogPoll *poll);
void play_close(void);
