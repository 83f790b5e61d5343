#include "assets/file.h"

#include "os/process.h"

#include <errno.h>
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

bool file_wrong_case(const char *real_name, Error *error) {
    return error_set(error, "there is no such file, but there is '%.900s': letter case matters",
                     real_name);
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
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

/* A new or removed name survives a loss of power only once its folder has been synced. */
static void sync_folder_of(const char *path) {
    char parent[PATH_SIZE];
    snprintf(parent, sizeof parent, "%.*s.", file_folder_length(path), path);
    directory_sync(parent);
}

bool file_make_folders(const char *path, Error *error) {
    char part[PATH_SIZE];
    if (strlen(path) >= sizeof part) return file_name_too_long(error);
    for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        snprintf(part, sizeof part, "%.*s", (int)(slash - path), path);
        DirectoryResult result = directory_create(part);
        if (result == DIRECTORY_FAILED) return system_error(error);
        if (result == DIRECTORY_CREATED) sync_folder_of(part);
    }
    return true;
}

static bool write_pieces(FILE *file, const Bytes *content, int pieces) {
    for (int i = 0; i < pieces; i++) {
        size_t size = content[i].size;
        if (size && fwrite(content[i].data, 1, size, file) != size) return false;
    }
    return true;
}

/* The content goes into a temporary file beside the real one, which it replaces once it is safely
 * on the disk. */
bool file_replace(const char *path, const Bytes *content, int pieces, bool executable,
                  Error *error) {
    char draft[PATH_SIZE + 32];
    snprintf(draft, sizeof draft, "%.*s.draft-%d", file_folder_length(path), path, process_id());
    file_remove(draft);
    FILE *file = file_create_stream(draft, executable);
    if (!file) return system_error(error);
    bool good = (write_pieces(file, content, pieces) && file_sync(file)) || system_error(error);
    if (fclose(file) != 0 && good) good = system_error(error);
    good = good && (file_rename(draft, path) || system_error(error));
    if (good) {
        sync_folder_of(path);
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
