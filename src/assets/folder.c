#include "assets/folder.h"

#include "assets/file.h"
#include "assets/spelling.h"
#include "core/list.h"
#include "os/path.h"
#include "os/process.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Names the game after a file or folder, leaving out leading dots and any extension. */
static void name_game(Manifest *game, const char *start, bool has_extension) {
    start += strspn(start, ".");
    const char *dot = has_extension ? strrchr(start, '.') : NULL;
    int length = dot ? (int)(dot - start) : (int)strcspn(start, "/");
    snprintf(game->name, sizeof game->name, "%.*s", length ? length : NAME_SIZE - 1,
             length ? start : "game");
}

static bool open_pack(Folder *folder, const char *path, const char *game, Error *error) {
    Error cause;
    bool has_manifest;
    Bytes main = {0};
    snprintf(folder->game.main, sizeof folder->game.main, "main.lua");
    folder->pack = pack_open(path, &folder->game, &has_manifest, &cause);
    bool good = folder->pack;
    Error why;
    if (good && !has_manifest && pack_read(folder->pack, "main.lua", &main, &why) == READ_MISSING) {
        const char *hint = strstr(why.message, ", but there is");
        good = error_set(&cause, "it has no main.lua at its top%s", hint ? hint : "");
    }
    bytes_free(&main);
    folder->root[0] = '\0';
    return good || error_set(error, "%s: %s", game, cause.message);
}

static bool explain_missing(const char *game, const char *main, bool is_folder, Error *error) {
    char parent[PATH_SIZE], real[PATH_SIZE];
    int length = file_folder_length(main);
    snprintf(parent, sizeof parent, "%.*s", length, main);
    Error cause = {"it has no main.lua"};
    if (spelling_find_on_disk(parent, main + length, real)) {
        spelling_explain(main + length, real, &cause);
        return error_set(error, "%s: %s", main, cause.message);
    }
    if (!is_folder) file_not_found(&cause);
    return error_set(error, "%s: %s", game, cause.message);
}

static bool has_exact_name(const char *path) {
    char root[PATH_SIZE];
    int length = file_folder_length(path);
    snprintf(root, sizeof root, "%.*s", length, path);
    return path_is_exact(root, path + length);
}

bool folder_open(Folder *folder, const char *game, Error *error) {
    *folder = (Folder){0};
    char main[PATH_SIZE];
    bool is_folder = file_info(game).kind == FILE_DIRECTORY;
    bool needs_slash = is_folder && game[file_folder_length(game)];
    snprintf(main, sizeof main, "%s%s%s", game, needs_slash ? "/" : "",
             is_folder ? "main.lua" : "");
    if (!file_resolve_path(main, folder->root)) {
        if (file_error_is_missing()) return explain_missing(game, main, is_folder, error);
        return error_set(error, "%s: %s", game, strerror(errno));
    }
    if (file_info(folder->root).kind != FILE_REGULAR)
        return error_set(error, "%s: it is not a file", main);
    if (is_folder && !has_exact_name(main)) return explain_missing(game, main, true, error);
    char *name = strrchr(folder->root, '/') + 1;
    snprintf(folder->game.main, sizeof folder->game.main, "%s", name);
    name_game(&folder->game, name, true);
    if (pack_may_be(main)) {
        bool is_self = strcmp(game, process_executable()) == 0;
        return open_pack(folder, main, is_self ? name : game, error);
    }
    if (file_has_extension(name, ".zip")) {
        return error_set(error, "%s: it is %s", game,
                         file_info(main).size ? "not a zip file" : "empty, and so holds no game");
    }
    *name = '\0';
    bool is_top = strchr(folder->root, '/') + 1 == name; /* "/" or "C:/" has no name to give. */
    if (strcmp(folder->game.main, "main.lua") == 0 && !is_top) {
        for (name--; name[-1] != '/';) name--;
        name_game(&folder->game, name, false);
    }
    return true;
}

void folder_close(Folder *folder) {
    pack_close(folder->pack);
    folder->pack = NULL;
}

bool folder_is_packed_game(const char *path) {
    Manifest manifest;
    Error ignored;
    bool has_manifest = false;
    if (pack_may_be(path)) pack_close(pack_open(path, &manifest, &has_manifest, &ignored));
    return has_manifest;
}

static bool outside(Error *error) {
    return error_set(error, "it is outside the game's folder");
}

bool folder_clean_name(const char *name, char clean[static PATH_SIZE], Error *error) {
    if (name[0] == '/') return outside(error);
    if (strlen(name) >= PATH_SIZE) return file_name_too_long(error);
    size_t length = 0;
    while (*name) {
        size_t part = strcspn(name, "/");
        if (part == 2 && strncmp(name, "..", 2) == 0) {
            if (length == 0) return outside(error);
            while (length > 0 && clean[--length] != '/') continue;
        } else if (part > 1 || (part == 1 && name[0] != '.')) {
            if (length) clean[length++] = '/';
            memcpy(clean + length, name, part);
            length += part;
        }
        name += part + (name[part] == '/');
    }
    clean[length] = '\0';
    return true;
}

/* Finds the real path of a clean name, and checks that it is inside the folder. */
static ReadResult resolve(const Folder *folder, const char *clean, char *path, Error *error) {
    char joined[2 * PATH_SIZE];
    snprintf(joined, sizeof joined, "%s%s", folder->root, clean);
    bool found = file_resolve_path(joined, path);
    if (!found || !path_is_exact(folder->root, clean)) {
        if (found || file_error_is_missing()) errno = ENOENT;
        bool missing = file_error_is_missing() || file_error_is_not_a_directory();
        error_set(error, "%s", strerror(errno));
        if (missing && spelling_find_on_disk(folder->root, clean, joined))
            spelling_explain(clean, joined, error);
        return missing ? READ_MISSING : READ_FAILED;
    }
    size_t length = strlen(folder->root) - 1;
    if (strncmp(path, folder->root, length) == 0 && (path[length] == '/' || !path[length])) {
        return READ_OK;
    }
    error_set(error, "it is a link that leaves the game's folder");
    return READ_FAILED;
}

bool folder_holds(const Folder *folder, const char *name) {
    char path[PATH_SIZE];
    Error ignored;
    return resolve(folder, name, path, &ignored) == READ_OK;
}

ReadResult folder_read(const Folder *folder, const char *name, Bytes *bytes, Error *error) {
    char clean[PATH_SIZE], path[PATH_SIZE];
    *bytes = (Bytes){0};
    if (!folder_clean_name(name, clean, error)) return READ_FAILED;
    ReadResult result = folder->pack ? pack_read(folder->pack, clean, bytes, error)
                                     : resolve(folder, clean, path, error);
    if (result == READ_OK && !folder->pack) {
        /* A pipe or a device could block for ever. */
        bool read = file_info(path).kind == FILE_REGULAR ? file_read(path, bytes, error)
                                                         : error_set(error, "it is not a file");
        if (!read) result = READ_FAILED;
    }
    if (folder->listener) {
        folder->listener(folder->listener_context, clean, result == READ_OK ? bytes : NULL);
    }
    return result;
}

typedef struct Listing {
    char (*names)[NAME_SIZE];
    size_t count;
    bool with_hidden, out_of_memory;
} Listing;

static void add_name(void *context, const char *name) {
    Listing *listing = context;
    if ((name[0] == '.' && !listing->with_hidden) || listing->out_of_memory) return;
    char(*names)[NAME_SIZE] = list_grown(listing->names, listing->count, sizeof *names);
    listing->out_of_memory = !names;
    if (!names) return;
    listing->names = names;
    snprintf(names[listing->count++], NAME_SIZE, "%s", name);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(a, b);
}

static bool join_in_order(Listing *listing, Bytes *names, Error *error) {
    names->data = listing->out_of_memory ? NULL : calloc(listing->count + 1, NAME_SIZE);
    if (!names->data) return error_set(error, "out of memory");
    if (listing->count) qsort(listing->names, listing->count, NAME_SIZE, compare_names);
    for (size_t i = 0; i < listing->count; i++) {
        names->size += (size_t)sprintf(names->data + names->size, "%s", listing->names[i]) + 1;
    }
    return true;
}

static bool list_directory(const char *path, bool with_hidden, Bytes *names, Error *error) {
    *names = (Bytes){0};
    Listing listing = {.with_hidden = with_hidden};
    bool good = directory_visit(path, add_name, &listing) ? join_in_order(&listing, names, error)
                                                          : error_set(error, "%s", strerror(errno));
    free(listing.names);
    return good;
}

bool folder_list_all(const char *path, Bytes *names, Error *error) {
    return list_directory(path, true, names, error);
}

bool folder_list(const Folder *folder, const char *name, Bytes *names, Error *error) {
    char clean[PATH_SIZE], path[PATH_SIZE];
    *names = (Bytes){0};
    if (!folder_clean_name(name, clean, error)) return false;
    if (folder->pack) return pack_list(folder->pack, clean, names, error);
    return resolve(folder, clean, path, error) == READ_OK &&
           list_directory(path, false, names, error);
}
