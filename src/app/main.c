/* The entry point: parses the command line, and runs the task that it names. */
#include "app/commands.h"
#include "app/frame_loop.h"
#include "app/headless.h"
#include "app/notices.h"
#include "app/play.h"
#include "platform/window.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static int play(const Options *options) {
    bool headless = options->game.headless;
    Game *game = play_open(options, headless ? NULL : window_wants_to_close);
    int status = !game      ? EXIT_GAME_FAILED
                 : headless ? run_headless(game, options)
                            : run_in_window(game, options);
    play_close();
    return status;
}

int main(int argc, char **argv) {
    static int (*const tasks[])(const Options *) = {[TASK_PLAY] = play,
                                                    [TASK_WELCOME] = command_welcome,
                                                    [TASK_NEW] = command_new,
                                                    [TASK_PACK] = command_pack};
    Options options;
    Error error;
    if (!options_parse(&options, argc, argv, &error)) {
        fprintf(stderr, "runtime: %s; see %s --help\n", error.message,
                pack_is_attached() ? options.program : "runtime");
        return EXIT_WRONG_USAGE;
    }
    int status = 0;
    if (options.help) {
        options_print_help(&options);
    } else if (options.version) {
        puts("runtime " RUNTIME_VERSION);
    } else if (options.notices) {
        fputs((const char *)notices, stdout);
    } else {
        status = tasks[options.task](&options);
    }
    if (fflush(stdout) == 0) return status;
    fprintf(stderr, "runtime: cannot write the game's output: %s\n", strerror(errno));
    return status ? status : EXIT_GAME_FAILED;
}
