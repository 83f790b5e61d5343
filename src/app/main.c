#include "app/run.h"
#include "platform/window.h"
#include "script/watchdog.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static int run(const Options *options) {
    static Game game; /* Too large for comfort on the stack that Lua shares. */
    Error error;
    int status = EXIT_GAME_FAILED;
    WatchdogPoll *poll = options->headless ? NULL : window_wants_to_close;
    if (game_open(&game, options, &error) && watchdog_start(options->watchdog, poll, &error)) {
        status = options->headless ? run_headless(&game, options) : run_in_window(&game, options);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    watchdog_stop();
    game_close(&game);
    return status;
}

int main(int argc, char **argv) {
    Options options;
    Error error;
    if (!options_parse(&options, argc, argv, &error)) {
        fprintf(stderr, "runtime: %s; see runtime --help\n", error.message);
        return EXIT_WRONG_USAGE;
    }
    int status = 0;
    if (options.help) {
        fputs(options_help, stdout);
    } else if (options.version) {
        puts("runtime " RUNTIME_VERSION);
    } else {
        status = run(&options);
    }
    if (fflush(stdout) == 0) return status;
    fprintf(stderr, "runtime: cannot write the game's output: %s\n", strerror(errno));
    return status ? status : EXIT_GAME_FAILED;
}
