#include "assets/file.h"

#include "os/path.h"
#include "os/process.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool system_error(Error *error) {
    return error_set(error, "%s", strerror(errno));
}

bool file_not_found(Error *error) {
    return error_set(error, "No such file or directory");
}

bool file_name_too_long(Error *error) {
    return error_set(error, "File name too long");
}

bool file_too_large(Error *error) {
    return error_set(error, "it is larger than the limit of %zu MiB", FILE_SIZE_LIMIT >> 20);
}

/* `expected` is only a hint: a pipe has no size, and a file can grow while it is read. */
static bool read_to_end(FILE *file, size_t expected, Bytes *bytes, Error *error) {
    for (size_t room = expected + 4096;; room *= 2) {
        if (room > FILE_SIZE_LIMIT) room = FILE_SIZE_LIMIT + 1;
        char *grown = realloc(bytes->data, room + 1);
        if (!grown) return error_set(error, "out of memory");
        bytes->data = grown;
        bytes->size += fread(bytes->data + bytes->size, 1, room - bytes->size, file);
        bytes->data[bytes->size] = '\0';
        if (ferror(file)) return system_error(error);
        if (bytes->size > FILE_SIZE_LIMIT) return file_too_large(error);
        if (feof(file)) return true;
    }
}

bool file_read(const char *path, Bytes *bytes, Error *error) {
    *bytes = (Bytes){0};
    uint64_t size = file_info(path).size;
    if (size > FILE_SIZE_LIMIT) return file_too_large(error);
    FILE *file = file_open_stream(path, "r");
    if (!file) return system_error(error);
    bool complete = read_to_end(file, (size_t)size, bytes, error);
    fclose(file);
    if (!complete) bytes_free(bytes);
    return complete;
}

int file_folder_length(const char *path) {
    return path_folder_length(path);
}

/* A new or removed name survives a loss of power only once its folder has been synced. */
static void sync_folder_of(const char *path) {
    char parent[PATH_SIZE];
    snprintf(parent, sizeof parent, "%.*s.", file_folder_length(path), path);
    directory_sync(parent);
}

/* It works upwards from the file, and so never tries to make a root such as "C:/" or "//server/".
 * It cuts `path` short, and then restores it. */
static bool make_folders_above(char *path, Error *error) {
    int length = file_folder_length(path);
    if (length == 0) return true;
    char first = path[length], separator = path[length - 1];
    path[length] = '\0';
    bool good = file_info(path).kind == FILE_DIRECTORY;
    if (!good) {
        path[length - 1] = '\0';
        good = make_folders_above(path, error);
        if (separator == ':') path[length - 1] = separator; /* A drive's name includes it. */
        DirectoryResult result = good ? directory_create(path) : DIRECTORY_EXISTED;
        if (result == DIRECTORY_FAILED) good = system_error(error);
        if (result == DIRECTORY_CREATED) sync_folder_of(path);
    }
    path[length - 1] = separator;
    path[length] = first;
    return good;
}

bool file_make_folders(const char *path, Error *error) {
    char copy[PATH_SIZE];
    return snprintf(copy, sizeof copy, "%s", path) < PATH_SIZE ? make_folders_above(copy, error)
                                                               : file_name_too_long(error);
}

bool file_is_same(const char *a, const char *b) {
    FileInfo first = file_info(a), second = file_info(b);
    return first.kind != FILE_NONE && second.kind != FILE_NONE && first.volume == second.volume &&
           first.index == second.index;
}

bool file_has_extension(const char *path, const char *extension) {
    size_t length = strlen(path), wanted = strlen(extension);
    return length >= wanted && text_equal_ignoring_case(path + length - wanted, extension);
}

void file_follow_links(const char *path, char target[static PATH_SIZE]) {
    if (!file_resolve_path(path, target)) snprintf(target, PATH_SIZE, "%s", path);
}

typedef struct DraftSearch {
    const char *folder, *prefix;
} DraftSearch;

static void remove_if_stale(void *context, const char *name) {
    const DraftSearch *search = context;
    size_t length = strlen(search->prefix);
    if (strncmp(name, search->prefix, length) != 0) return;
    char *rest;
    long writer = strtol(name + length, &rest, 10);
    bool is_draft = writer > 0 && writer <= INT_MAX && (!*rest || *rest == '-');
    if (!is_draft || process_is_running((int)writer)) return;
    char path[PATH_SIZE + NAME_SIZE];
    snprintf(path, sizeof path, "%s/%s", search->folder, name);
    file_remove(path);
}

void file_remove_stale_drafts(const char *path, const char *prefix) {
    char folder[PATH_SIZE];
    snprintf(folder, sizeof folder, "%.*s.", file_folder_length(path), path);
    directory_visit(folder, remove_if_stale, &(DraftSearch){folder, prefix});
}

/* `file` is NULL if it could not be opened. If `durable`, it waits for the disk. */
static bool write_and_close(FILE *file, const Bytes *content, int pieces, bool durable,
                            Error *error) {
    if (!file) return system_error(error);
    bool good = true;
    for (int i = 0; good && i < pieces; i++)
        good = !content[i].size || fwrite(content[i].data, content[i].size, 1, file) == 1;
    good = (good && (!durable || file_sync(file))) || system_error(error);
    if (fclose(file) != 0 && good) good = system_error(error);
    return good;
}

bool file_replace(const char *path, const Bytes *content, int pieces, bool executable,
                  Error *error) {
    char target[PATH_SIZE], draft[PATH_SIZE + 32];
    if (strlen(path) >= PATH_SIZE) return file_name_too_long(error);
    FileKind kind = file_info(path).kind;
    /* /dev/stdout can lead to a regular file that has no name. */
    if (kind == FILE_SPECIAL || (kind == FILE_REGULAR && !file_resolve_path(path, target)))
        return write_and_close(file_open_stream(path, "w"), content, pieces, false, error);
    file_follow_links(path, target);
    file_remove_stale_drafts(target, DRAFT_PREFIX);
    snprintf(draft, sizeof draft, "%.*s" DRAFT_PREFIX "%d", file_folder_length(target), target,
             process_id());
    file_remove(draft);
    bool good =
        write_and_close(file_create_stream(draft, executable), content, pieces, true, error) &&
        (file_rename(draft, target) || system_error(error));
    if (good) {
        sync_folder_of(target);
    } else {
        file_remove(draft);
    }
    return good;
}

bool file_delete(const char *path, Error *error) {
    if (!file_remove(path)) return file_error_is_missing() || system_error(error);
    sync_folder_of(path);
    return true;
}
