/* `runtime pack`. The pack is written under a temporary name, and the game is loaded from it as a
 * check. Only if that works is it renamed to the output. */
#include "app/commands.h"
#include "assets/file.h"
#include "assets/packer.h"
#include "os/process.h"
#include "script/watchdog.h"
#include "sim/game.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What went into the pack. It is printed, so that the author sees what they are giving away. */
typedef struct Summary {
    int files;
    char tops[400]; /* The names of the files and folders at the top level, with spaces between. */
    char last_top[NAME_SIZE + 1];
} Summary;

static void count(void *context, const char *name, const char *why_left_out) {
    Summary *summary = context;
    if (why_left_out) {
        fprintf(stderr, "%s: left out: %s\n", name, why_left_out);
        return;
    }
    summary->files++;
    char top[sizeof summary->last_top];
    snprintf(top, sizeof top, "%.*s", (int)strcspn(name, "/") + 1, name);
    if (strcmp(top, summary->last_top) == 0) return;
    memcpy(summary->last_top, top, sizeof top);
    size_t used = strlen(summary->tops), room = sizeof summary->tops - used;
    const char *shown = strlen(top) + sizeof "  ..." < room ? top : "...";
    if (!strstr(summary->tops, " ...")) snprintf(summary->tops + used, room, " %.300s", shown);
}

/* An existing file may be overwritten only if it is empty or is an earlier pack. */
static bool check_output(const char *path, Error *error) {
    FileInfo info = file_info(path);
    if (info.kind == FILE_NONE) return true;
    return (info.kind == FILE_REGULAR && (info.size == 0 || folder_is_packed_game(path))) ||
           error_set(error, "%s: it exists and is not a packed game, so it is left as it is", path);
}

static bool write_pack(const Folder *folder, const char *output, const char *temporary,
                       Summary *summary, Error *error) {
    const char *dot = strrchr(output, '.');
    bool bare = dot && text_equal_ignoring_case(dot, ".zip");
    Bytes pieces[2] = {0};
    Error cause;
    bool good = packer_zip(folder, count, summary, &pieces[1], error);
    if (good) {
        good = ((bare || pack_make_head(pieces[1].size, &pieces[0], &cause)) &&
                file_make_folders(output, &cause) &&
                file_replace(temporary, pieces, 2, !bare, &cause)) ||
               error_set(error, "%s: %s", output, cause.message);
    }
    bytes_free(&pieces[0]);
    bytes_free(&pieces[1]);
    return good;
}

static bool try_to_load(const Options *given, const char *path, Error *error) {
    Options options = *given;
    options.game.path = path;
    options.game.headless = true;
    Game *game = malloc(sizeof *game);
    if (!game) return error_set(error, "runtime: out of memory");
    bool good = game_open(game, &options.game, error);
    if (good) {
        watchdog_start(options.watchdog, NULL);
        Outcome outcome = game_start(game, EFFECTS_MUTED);
        if (outcome == OUTCOME_FAILED) game_print_failure(game);
        good = (outcome != OUTCOME_FAILED && game->host.quit_status == 0) ||
               error_set(error, "%s: it does not load when packed, so nothing was written",
                         given->game.path);
    }
    watchdog_stop();
    game_close(game);
    free(game);
    return good;
}

int command_pack(const Options *options) {
    const char *output = options->output;
    char temporary[PATH_SIZE];
    snprintf(temporary, sizeof temporary, "%.*s.pack-%d", file_folder_length(output), output,
             process_id());
    Folder folder;
    Summary summary = {0};
    Error error;
    bool good =
        folder_open(&folder, options->game.path, &error) &&
        (!folder.pack || error_set(&error, "%s: it is packed already", options->game.path)) &&
        check_output(output, &error) && write_pack(&folder, output, temporary, &summary, &error) &&
        try_to_load(options, temporary, &error) &&
        (file_rename(temporary, output) || error_set(&error, "%s: %s", output, strerror(errno)));
    folder_close(&folder);
    if (!good) {
        file_remove(temporary);
        fprintf(stderr, "%s\n", error.message);
        return EXIT_GAME_FAILED;
    }
    fprintf(stderr, "Packed %d file%s into %s:%s\n", summary.files, summary.files == 1 ? "" : "s",
            output, summary.tops);
    return 0;
}
