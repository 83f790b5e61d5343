/* The web player's entry point. The page gives it a command line that names a packed game. It has
 * no subcommands, and it returns once the game has loaded: the browser then calls for frames. */
#include "app/frame_loop.h"
#include "app/headless.h"
#include "app/play.h"
#include "os/page.h"

#include <stdio.h>

static Options options;
static Game *game;
static Loop *loop;

static void finish(int status) {
    bool failed = !game || status != game->host.quit_status;
    play_close();
    fflush(stdout);
    page_finish(status, failed);
}

static void frame(void) {
    if (!loop_frame(loop) || loop_has_stopped(loop)) finish(loop_close(loop));
}

int main(int argc, char **argv) {
    Error error;
    if (!options_parse(&options, argc, argv, &error)) {
        fprintf(stderr, "runtime: %s\n", error.message);
        finish(EXIT_WRONG_USAGE);
    } else if ((game = play_open(&options, NULL)) && options.game.headless) {
        finish(run_headless(game, &options));
    } else if (game && (loop = loop_open(game, &options))) {
        page_start_frames(frame);
    } else {
        finish(EXIT_GAME_FAILED);
    }
    return 0;
}
