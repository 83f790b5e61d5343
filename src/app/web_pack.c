#include "app/web_pack.h"

#include "app/players.h"
#include "assets/packer.h"
#include "core/hash.h"
#include "render/icon.h"
#include "render/image_codec.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define ICON_SIDE 64

enum { FILE_PAGE, FILE_SCRIPT, FILE_PROGRAM, FILE_NOTICES, FILE_ICON, FILE_GAME, FILE_COUNT };

/* The page has {{name}} wherever `text` is to go. */
typedef struct Blank {
    const char *name, *text;
} Blank;

/* The result is safe both between tags and in a quoted attribute. */
static bool append_as_text(Bytes *html, const char *text) {
    bool good = true;
    for (; good && *text; text++) {
        char reference[8];
        snprintf(reference, sizeof reference, "&#%d;", *text);
        good = strchr("&<>\"'", *text) ? bytes_append(html, reference, strlen(reference))
                                       : bytes_append(html, text, 1);
    }
    return good;
}

/* It makes one pass, so a title that looks like a blank stays as it is. The list ends in zeros. */
static bool fill_blanks(Bytes *page, const Blank *blanks) {
    Bytes html = {0};
    bool good = true;
    for (const char *at = page->data; good && *at;) {
        const Blank *blank = blanks;
        while (blank->name && strncmp(at, blank->name, strlen(blank->name)) != 0) blank++;
        good = blank->name ? append_as_text(&html, blank->text) : bytes_append(&html, at, 1);
        at += blank->name ? strlen(blank->name) : 1;
    }
    bytes_free(page);
    *page = html;
    return good;
}

static bool write_page(const Game *game, PackerFile files[static FILE_COUNT]) {
    const Config *config = &game->config;
    uint64_t hash = 0;
    for (int i = 0; i < FILE_COUNT; i++)
        hash = hash_combine(hash, hash_bytes(files[i].content.data, files[i].content.size));
    char version[24], size[24], saves[NAME_SIZE + sizeof config->title];
    snprintf(version, sizeof version, "%016" PRIx64, hash);
    snprintf(size, sizeof size, "%zu",
             files[FILE_PROGRAM].content.size + files[FILE_GAME].content.size);
    /* Other authors' games may share the site, and many a folder is called "game". */
    snprintf(saves, sizeof saves, "%s/%s", game->folder.game.name, config->title);
    return fill_blanks(&files[FILE_PAGE].content,
                       (Blank[]){{"{{title}}", config->title},
                                 {"{{saves}}", config->id[0] ? config->id : saves},
                                 {"{{version}}", version},
                                 {"{{size}}", size},
                                 {0}});
}

static bool paint_icon(Game *game, Bytes *png, Error *error) {
    Color pixels[ICON_SIDE * ICON_SIDE];
    if (!icon_paint(&game->assets, game->config.icon, ICON_SIDE, pixels, error)) return false;
    *png = image_encode_png(pixels, ICON_SIDE, ICON_SIDE);
    return png->data || error_set(error, "runtime: out of memory");
}

bool pack_for_web(Game *game, Bytes *zip, Error *error) {
    if (zip->size > LARGEST_WEB_GAME) {
        return error_set(error, "runtime: the game takes %zu MiB, and the limit for the web is %zu",
                         zip->size >> 20, LARGEST_WEB_GAME >> 20);
    }
    PackerFile files[FILE_COUNT] = {
        [FILE_PAGE].name = "index.html",       [FILE_SCRIPT].name = "player.js",
        [FILE_PROGRAM].name = WEB_PACK_PLAYER, [FILE_NOTICES].name = PLAYER_NOTICES,
        [FILE_ICON].name = "icon.png",         [FILE_GAME] = {WEB_PACK_GAME, *zip}};
    *zip = (Bytes){0};
    bool good = true;
    for (int i = FILE_PAGE; good && i <= FILE_NOTICES; i++)
        good = player_read(TARGET_WEB, files[i].name, &files[i].content, error);
    good = good && paint_icon(game, &files[FILE_ICON].content, error) &&
           (write_page(game, files) || error_set(error, "runtime: out of memory")) &&
           packer_zip_files(files, FILE_COUNT, zip, error);
    for (int i = 0; i < FILE_COUNT; i++) bytes_free(&files[i].content);
    return good;
}
