#include "app/finish.h"

#include "assets/file.h"
#include "sim/eval.h"

#include <stdio.h>
#include <string.h>

static bool refuse(const char *path, const char *reason) {
    fprintf(stderr, "%s: %s, so it is left as it is\n", path, reason);
    return false;
}

static bool starts_as_png(const char *path) {
    char start[4];
    FILE *file = file_open_stream(path, "r");
    bool whole = file && fread(start, sizeof start, 1, file) == 1;
    if (file) fclose(file);
    return whole && memcmp(start, "\x89PNG", sizeof start) == 0;
}

bool finish_check_screenshot(const Options *options) {
    const char *path = options->screenshot;
    if (!path) return true;
    FileInfo info = file_info(path);
    /* An empty file is usually one that mktemp has made for the purpose. */
    bool is_placeholder = info.size == 0 && !file_has_extension(path, ".lua");
    return info.kind != FILE_REGULAR || is_placeholder || starts_as_png(path) ||
           refuse(path, "it exists and is not a PNG");
}

static bool is_loaded_asset(const Game *game, const char *path) {
    for (AssetId id = 1; !game->folder.pack && id <= game->assets.count; id++) {
        const Asset *asset = assets_at(&game->assets, id);
        for (size_t i = 0; i < asset->file_count; i++) {
            char file[2 * PATH_SIZE];
            snprintf(file, sizeof file, "%s%s", game->folder.root, asset->files[i].name);
            if (file_is_same(file, path)) return true;
        }
    }
    return false;
}

bool finish_screenshot(Game *game, const Options *options, Renderer *renderer,
                       const DrawList *frame, PaintMore *more, void *context) {
    const char *path = options->screenshot;
    if (!path) return true;
    if (options->game.record && file_is_same(path, options->game.record))
        return refuse(path, "it is also the recording");
    if (is_loaded_asset(game, path)) return refuse(path, "it is one of the game's own images");
    Error error;
    if (renderer_screenshot(renderer, path, frame, game->config.pixel_art, more, context, &error)) {
        return true;
    }
    fprintf(stderr, "%s\n", error.message);
    return false;
}

bool finish_eval(Game *game, const Options *options) {
    if (!options->eval || game_eval(game, options->eval) != OUTCOME_FAILED) return true;
    game_print_failure(game);
    return false;
}
