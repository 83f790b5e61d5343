#include "app/commands.h"
#include "app/installation.h"

#include <stdio.h>

/* Looks for walls.lua relative to the executable: first as in an installed tree, then as in the
 * source tree. */
static bool find_examples(char examples[static PATH_SIZE]) {
    return find_beside_executable(RUNTIME_EXAMPLES, "walls.lua", examples) ||
           find_beside_executable("../games", "walls.lua", examples);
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
