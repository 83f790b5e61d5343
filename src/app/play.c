#include "app/play.h"

#include "app/finish.h"
#include "bindings/config.h"
#include "physics/dynamics/step.h"

#include <stdio.h>

static Game game; /* Static because it is large, and Lua needs the C stack for recursion. */

Game *play_open(const Options *options, WatchdogPoll *poll) {
    if (!finish_check_screenshot(options)) return NULL;
    physics_use_threads((int)options->threads);
    Error error;
    if (!game_open(&game, &options->game, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return NULL;
    }
    watchdog_start(config_limits(&game.host, &game.config).seconds, poll);
    return &game;
}

void play_close(void) {
    watchdog_stop();
    game_close(&game);
}
