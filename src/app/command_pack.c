/* `runtime pack`. The game's zip is written under a temporary name, and the game is loaded from it
 * as a check. Only if that works is the player added, and the result renamed to the output. */
#include "app/commands.h"
#include "app/pack_fonts.h"
#include "app/pack_windows.h"
#include "app/web_pack.h"
#include "assets/file.h"
#include "assets/packer.h"
#include "assets/pe.h"
#include "bindings/config.h"
#include "os/process.h"
#include "script/watchdog.h"
#include "sim/game.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* One run of the command. */
typedef struct Packing {
    const Options *options;
    Folder folder;
    Selection selection;
    Bytes head, zip; /* The pack is these two, one after the other. */
    char draft[PATH_SIZE + 64];
} Packing;

/* Lists every file, so that the author sees what they are giving away and what players will lack.
 */
static void print_selection(const Selection *selection) {
    for (size_t i = 0; i < selection->count; i++) {
        const SelectionEntry *entry = &selection->entries[i];
        if (!entry->why_left_out && !entry->is_folder)
            fprintf(stderr, "%s: packed, %" PRIu64 " bytes\n", entry->name, entry->size);
    }
    for (size_t i = 0; i < selection->count; i++) {
        const SelectionEntry *entry = &selection->entries[i];
        if (!entry->why_left_out) continue;
        fprintf(stderr, "%s%s: left out: %s\n", entry->name, entry->is_folder ? "/" : "",
                entry->why_left_out);
    }
}

static void print_warnings(const Selection *selection) {
    for (size_t i = 0; i < selection->count; i++) {
        const SelectionEntry *entry = &selection->entries[i];
        if (!entry->wanted_by) continue;
        fprintf(stderr, "%s: warning: %s seems to need it, but it is left out: %s", entry->name,
                entry->wanted_by, entry->why_left_out);
        if (entry->can_be_taken)
            fprintf(stderr, ". To pack it, add the line '!/%s' to " PACK_IGNORE, entry->name);
        fputc('\n', stderr);
    }
}

static void print_summary(const Selection *selection, const char *output) {
    int files = 0;
    for (size_t i = 0; i < selection->count; i++)
        files += !selection->entries[i].why_left_out && !selection->entries[i].is_folder;
    fprintf(stderr, "Packed %d file%s into %s\n", files, files == 1 ? "" : "s", output);
}

/* An existing file may be overwritten only if it is empty or is an earlier pack. */
static bool check_output(const char *path, Error *error) {
    FileInfo info = file_info(path);
    if (info.kind == FILE_NONE) return true;
    return (info.kind == FILE_REGULAR && (info.size == 0 || folder_is_packed_game(path))) ||
           error_set(error, "%s: it exists and is not a packed game, so it is left as it is", path);
}

/* Refuses a name under which the system that the pack is for would not know what it is. */
static bool check_extension(const Options *options, Error *error) {
    const char *output = options->output;
    Target target = options->target;
    if (target == TARGET_HERE && !file_has_extension(output, ".zip") &&
        file_has_extension(process_executable(), ".exe")) {
        target = TARGET_WINDOWS;
    }
    const char *name = target_name(target);
    const char *needed = target == TARGET_WEB ? ".zip" : target == TARGET_WINDOWS ? ".exe" : NULL;
    if (needed) {
        return file_has_extension(output, needed) ||
               error_set(error, "%s: the name of a pack for %s must end in %s", output, name,
                         needed);
    }
    return options->target == TARGET_HERE ||
           !(file_has_extension(output, ".zip") || file_has_extension(output, ".exe")) ||
           error_set(error, "%s: a pack for %s is a program, so it cannot end in .zip or .exe",
                     output, name);
}

static bool write_draft(const Packing *packing, const Bytes *pieces, int count, bool executable,
                        Error *error) {
    const char *output = packing->options->output;
    Error cause;
    return (file_make_folders(output, &cause) &&
            file_replace(packing->draft, pieces, count, executable, &cause)) ||
           error_set(error, "%s: %s", output, cause.message);
}

static bool zip_game(Packing *packing, Error *error) {
    Manifest manifest = packing->folder.game;
    manifest.memory = (int64_t)(packing->options->game.memory / MEBIBYTE);
    return packer_zip(&packing->folder, &packing->selection, &manifest, &packing->zip, error) &&
           write_draft(packing, &packing->zip, 1, false, error);
}

/* Makes what goes before the game's zip. It may show the title and the icon of the loaded `game`.
 */
static bool make_head(Packing *packing, Game *game, Error *error) {
    const Options *options = packing->options;
    if (options->target == TARGET_WEB) return pack_for_web(game, &packing->zip, error);
    if (options->target == TARGET_HERE && file_has_extension(options->output, ".zip")) return true;
    return player_read_program(options->target, &packing->head, error) &&
           (!pe_is_executable(&packing->head) || pack_for_windows(&packing->head, game, error)) &&
           pack_mark_head(&packing->head, packing->zip.size, error);
}

/* The FolderListener of the trial. It catches names that the game puts together as it loads. */
static void note_missing_file(void *context, const char *name, const Bytes *content) {
    const Packing *packing = context;
    SelectionEntry *entry = content ? NULL : selection_find_left_out(&packing->selection, name);
    if (entry && !entry->wanted_by) entry->wanted_by = "the game";
}

static bool try_to_load(Packing *packing, Error *error) {
    GameOptions options = packing->options->game;
    options.path = packing->draft;
    options.headless = true;
    Game *game = malloc(sizeof *game);
    if (!game) return error_set(error, "runtime: out of memory");
    bool good = game_open(game, &options, error);
    if (good) {
        game->folder.listener = note_missing_file;
        game->folder.listener_context = packing;
        /* The trial has the author's time limit, so that an endless loop cannot hang this command.
         */
        game->host.fixed_limits.seconds = options.watchdog;
        watchdog_start(config_limits(&game->host, &game->config).seconds, NULL);
        Outcome outcome = game_start(game, EFFECTS_MUTED);
        if (outcome == OUTCOME_FAILED) game_print_failure(game);
        good = (outcome != OUTCOME_FAILED && game->host.quit_status == 0) ||
               error_set(error, "%s: it does not load when packed, so nothing was written",
                         packing->options->game.path);
    }
    watchdog_stop();
    if (good && packing->options->target != TARGET_HERE)
        good = pack_check_fonts(&game->host.fonts, &packing->selection, error);
    good = good && make_head(packing, game, error);
    game_close(game);
    free(game);
    return good;
}

static bool pack(Packing *packing, Error *error) {
    const char *game = packing->options->game.path, *output = packing->options->output;
    if (!folder_open(&packing->folder, game, error)) return false;
    if (packing->folder.pack) return error_set(error, "%s: it is packed already", game);
    if (!check_extension(packing->options, error) || !check_output(output, error) ||
        !player_check(packing->options->target, error) ||
        !selection_make(&packing->selection, &packing->folder, error)) {
        return false;
    }
    print_selection(&packing->selection);
    bool loads = zip_game(packing, error) && try_to_load(packing, error);
    print_warnings(&packing->selection);
    if (!loads) return false;
    Bytes pieces[] = {packing->head, packing->zip};
    bool is_program = packing->head.size > 0;
    if ((is_program || packing->options->target == TARGET_WEB) &&
        !write_draft(packing, pieces, 2, is_program, error))
        return false;
    if (!file_rename(packing->draft, output))
        return error_set(error, "%s: %s", output, strerror(errno));
    print_summary(&packing->selection, output);
    return true;
}

int command_pack(const Options *options) {
    Packing packing = {.options = options};
    snprintf(packing.draft, sizeof packing.draft, "%.*s" DRAFT_PREFIX "%d-pack",
             file_folder_length(options->output), options->output, process_id());
    Error error;
    bool good = pack(&packing, &error);
    bytes_free(&packing.head);
    bytes_free(&packing.zip);
    selection_free(&packing.selection);
    folder_close(&packing.folder);
    if (good) return 0;
    file_remove(packing.draft);
    fprintf(stderr, "%s\n", error.message);
    return EXIT_GAME_FAILED;
}
