#include "assets/packer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <zip.h>

#define LARGEST_GAME ((size_t)2 << 30)

typedef struct Packer {
    const Folder *folder;
    PackerListener *listener;
    void *context;
    zip_t *zip;
    size_t size;
    Error *error;
} Packer;

/* A folder that is being packed, linked to the one that holds it. The chain reveals a link that
 * would make packing go round for ever. */
typedef struct Ancestor {
    const struct Ancestor *outer;
    FileInfo info;
} Ancestor;

/* Gives every entry the same date, so that packing is repeatable. A zip stores local time, so the
 * date is made in local time. */
static bool set_fixed_date(const Packer *packer, zip_int64_t index) {
    struct tm noon = {.tm_year = 100, .tm_mday = 1, .tm_hour = 12, .tm_isdst = -1};
    if (index >= 0 && zip_file_set_mtime(packer->zip, (zip_uint64_t)index, mktime(&noon), 0) == 0)
        return true;
    return error_set(packer->error, "runtime: %s", zip_strerror(packer->zip));
}

/* Takes ownership of `content`. */
static bool add(const Packer *packer, const char *name, Bytes content) {
    zip_source_t *source =
        content.data ? zip_source_buffer(packer->zip, content.data, content.size, content.size > 0)
                     : NULL;
    if (!source || content.size == 0) bytes_free(&content);
    zip_int64_t index = source ? zip_file_add(packer->zip, name, source, ZIP_FL_ENC_GUESS) : -1;
    if (index < 0) zip_source_free(source);
    return set_fixed_date(packer, index);
}

static bool add_file(Packer *packer, const char *name) {
    Bytes content;
    Error cause;
    if (folder_read(packer->folder, name, &content, &cause) != READ_OK)
        return error_set(packer->error, "%s: %s", name, cause.message);
    packer->size += content.size;
    packer->listener(packer->context, name, NULL);
    if (packer->size <= LARGEST_GAME) return add(packer, name, content);
    bytes_free(&content);
    return error_set(packer->error,
                     "%s: it holds more than %zu GiB; give the game a folder of its own",
                     packer->folder->root, LARGEST_GAME >> 30);
}

/* The reason to leave a name out, or NULL to pack it. It also fills in `ancestor->info`. */
static const char *why_left_out(const Packer *packer, const char *name, Ancestor *ancestor) {
    char path[2 * PATH_SIZE];
    snprintf(path, sizeof path, "%s%s", packer->folder->root, name);
    ancestor->info = file_info(path);
    if (ancestor->info.kind == FILE_NONE) return "it is a link to nothing";
    if (!folder_holds(packer->folder, name)) return "it is a link that leaves the game's folder";
    for (const Ancestor *outer = ancestor->outer; outer; outer = outer->outer) {
        if (outer->info.volume == ancestor->info.volume &&
            outer->info.index == ancestor->info.index)
            return "it is a link to a folder that it is in";
    }
    if (ancestor->info.kind == FILE_DIRECTORY) return NULL;
    if (ancestor->info.kind != FILE_REGULAR) return "it is not a file";
    return folder_is_packed_game(path) ? "it is a packed game" : NULL;
}

static bool add_folder(Packer *packer, const char *name, const Ancestor *ancestor) {
    Bytes names;
    Error cause;
    if (!folder_list(packer->folder, name, &names, &cause))
        return error_set(packer->error, "%s: %s", name[0] ? name : packer->folder->root,
                         cause.message);
    bool good =
        !name[0] || set_fixed_date(packer, zip_dir_add(packer->zip, name, ZIP_FL_ENC_GUESS));
    for (const char *each = names.data; good && *each; each += strlen(each) + 1) {
        char path[PATH_SIZE];
        snprintf(path, sizeof path, "%s%s%s", name, name[0] ? "/" : "", each);
        Ancestor inner = {.outer = ancestor};
        const char *why = why_left_out(packer, path, &inner);
        if (why) {
            packer->listener(packer->context, path, why);
        } else {
            good = inner.info.kind == FILE_DIRECTORY ? add_folder(packer, path, &inner)
                                                     : add_file(packer, path);
        }
    }
    bytes_free(&names);
    return good;
}

static bool add_all(Packer *packer) {
    const Manifest *game = &packer->folder->game;
    char text[sizeof *game + 64];
    int length = snprintf(text, sizeof text, "version %d\nmain %s\nname %s\n", PACK_VERSION,
                          game->main, game->name);
    Ancestor root = {.info = file_info(packer->folder->root)};
    return add(packer, PACK_MANIFEST, bytes_copy(text, (size_t)length)) &&
           add_folder(packer, "", &root);
}

static bool read_back(zip_source_t *source, Bytes *zip) {
    zip_stat_t status;
    if (zip_source_stat(source, &status) != 0 || zip_source_open(source) != 0) return false;
    *zip = (Bytes){malloc(status.size), status.size};
    bool whole =
        zip->data && zip_source_read(source, zip->data, zip->size) == (zip_int64_t)zip->size;
    zip_source_close(source);
    return whole;
}

bool packer_zip(const Folder *folder, PackerListener *listener, void *context, Bytes *zip,
                Error *error) {
    *zip = (Bytes){0};
    error_set(error, "runtime: out of memory");
    zip_source_t *memory = zip_source_buffer_create(NULL, 0, 0, NULL);
    Packer packer = {folder, listener, context, .error = error};
    packer.zip = memory ? zip_open_from_source(memory, ZIP_TRUNCATE, NULL) : NULL;
    if (packer.zip) zip_source_keep(memory);
    bool closed = packer.zip && add_all(&packer) && zip_close(packer.zip) == 0;
    if (packer.zip && !closed) zip_discard(packer.zip);
    bool good = closed && read_back(memory, zip);
    zip_source_free(memory);
    return good;
}
