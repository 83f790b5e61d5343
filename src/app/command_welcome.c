#include "app/commands.h"
#include "os/file.h"
#include "os/process.h"

#include <stdio.h>
#include <string.h>

/* Looks for walls.lua relative to the executable: first as in an installed tree, then as in the
 * source tree. */
static bool find_examples(char examples[static PATH_SIZE]) {
    static const char *const places[] = {RUNTIME_EXAMPLES, "../games"};
    char self[PATH_SIZE], guess[2 * PATH_SIZE];
    if (!file_resolve_path(process_executable(), self)) return false;
    *strrchr(self, '/') = '\0';
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        snprintf(guess, sizeof guess, "%s/%s/walls.lua", self, places[i]);
        if (file_resolve_path(guess, examples)) return true;
    }
    return false;
}

int command_welcome(const Options *options) {
    const char *self = options->program;
    fprintf(stderr,
            "runtime " RUNTIME_VERSION " plays 2D games written in Lua, and applies your edits as "
            "you play.\n\n"
            "Start a game of your own:\n    %s new my-game\n    %s my-game\n\n",
            self, self);
    char example[PATH_SIZE];
    if (find_examples(example))
        fprintf(stderr, "Or play one of the examples:\n    %s %s\n\n", self, example);
    fprintf(stderr, "%s --help lists the options.\n", self);
    return EXIT_WRONG_USAGE;
}
