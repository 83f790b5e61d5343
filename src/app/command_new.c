/* `runtime new`: writes out lua/starter, and lua/meta as annotations for the author's editor. Both
 * are embedded in the executable. */
#include "app/commands.h"
#include "assets/file.h"
#include "script/embedded.h"

#include <stdio.h>
#include <string.h>

#define STARTER "starter/"
#define ANNOTATIONS "meta/"

/* Works out where an embedded file goes. False if it does not belong in a new game. */
static bool path_for(const EmbeddedFile *file, const char *folder, char path[static PATH_SIZE]) {
    const char *name = strchr(file->name, '/');
    bool starter = strncmp(file->name, STARTER, strlen(STARTER)) == 0;
    bool annotation = strncmp(file->name, ANNOTATIONS, strlen(ANNOTATIONS)) == 0;
    if (!starter && !annotation) return false;
    snprintf(path, PATH_SIZE, "%s%s%s", folder, annotation ? "/.annotations" : "", name);
    return true;
}

static bool write_file(const EmbeddedFile *file, const char *path, Error *error) {
    Bytes content = {(char *)file->text, file->size};
    bool is_script = strncmp(content.data, "#!", 2) == 0;
    return file_make_folders(path, error) && file_replace(path, &content, 1, is_script, error);
}

int command_new(const Options *options) {
    char path[PATH_SIZE];
    for (const EmbeddedFile *file = embedded_files; file->name; file++) {
        if (!path_for(file, options->game.path, path) || !file_name_is_taken(path)) continue;
        fprintf(stderr, "%s: it exists already, so nothing was written\n", path);
        return EXIT_GAME_FAILED;
    }
    for (const EmbeddedFile *file = embedded_files; file->name; file++) {
        Error cause;
        if (!path_for(file, options->game.path, path) || write_file(file, path, &cause)) continue;
        fprintf(stderr, "%s: %s\n", path, cause.message);
        return EXIT_GAME_FAILED;
    }
    const char *quote = strpbrk(options->game.path, " ()&;") ? "\"" : "";
    fprintf(stderr, "Made %s/main.lua. Play it, and edit it as you play:\n    %s %s%s%s\n",
            options->game.path, options->program, quote, options->game.path, quote);
    return 0;
}
