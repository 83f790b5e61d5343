#include "assets/saves.h"

#include "assets/file.h"
#include "os/system.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#define SIGNATURE "runtime save "
#define HEADER_SIZE 64

/* Larger than any path that the system accepts, so that one which is too long fails as such. */
typedef struct SavePath {
    char file[2 * PATH_SIZE];
} SavePath;

static SavePath path_of(const Saves *saves, const char *id, const char *name) {
    SavePath path;
    if (saves->folder) {
        snprintf(path.file, sizeof path.file, "%s/%s.save", saves->folder, name);
    } else {
        char data[PATH_SIZE];
        system_data_directory(data);
        snprintf(path.file, sizeof path.file, "%s/runtime-saves/%s/%s.save", data,
                 id ? id : saves->default_id, name);
    }
    return path;
}

static size_t make_header(char header[static HEADER_SIZE], const char *text, size_t size) {
    return (size_t)snprintf(header, HEADER_SIZE, SIGNATURE "%d %zu %08lx\n", SAVE_VERSION, size,
                            crc32_z(0, (const Bytef *)text, size));
}

/* Checks a file's header line against its text, and removes the header. */
static bool strip_header(Bytes *file, Error *error) {
    const char *newline = memchr(file->data, '\n', file->size);
    if (!newline || strncmp(file->data, SIGNATURE, strlen(SIGNATURE)) != 0)
        return error_set(error, "it is damaged, or is not a save");
    long version = strtol(file->data + strlen(SIGNATURE), NULL, 10);
    if (version > SAVE_VERSION) {
        return error_set(error, "it is a version %ld save; this runtime reads up to version %d",
                         version, SAVE_VERSION);
    }
    size_t length = (size_t)(newline + 1 - file->data), size = file->size - length;
    char header[HEADER_SIZE];
    if (make_header(header, newline + 1, size) != length || memcmp(header, file->data, length) != 0)
        return error_set(error, "it is damaged: its content does not match its checksum");
    memmove(file->data, newline + 1, size + 1);
    file->size = size;
    return true;
}

/* A missing file is no failure, and leaves `text` empty. */
static bool load(const char *path, Bytes *text, Error *error) {
    *text = (Bytes){0};
    if (file_info(path).kind == FILE_NONE && file_error_is_missing()) return true;
    Error cause;
    if (file_read(path, text, &cause) && strip_header(text, &cause)) return true;
    bytes_free(text);
    return error_set(error, "%s: %s", path, cause.message);
}

static Save *add(Saves *saves, const char *name) {
    Save *known = realloc(saves->known, (saves->count + 1) * sizeof *known);
    if (!known) return NULL;
    saves->known = known;
    known[saves->count] = (Save){.name = strdup(name)};
    return known[saves->count].name ? &known[saves->count++] : NULL;
}

static Save *find(Saves *saves, const char *id, const char *name) {
    for (size_t i = 0; i < saves->count; i++) {
        if (strcmp(saves->known[i].name, name) == 0) return &saves->known[i];
    }
    Save *save = add(saves, name);
    if (!save || !saves->on_disk) return save;
    SavePath path = path_of(saves, id, name);
    Error error;
    if (load(path.file, &save->text, &error)) return save;
    save->problem = strdup(error.message);
    if (save->problem) return save;
    free(saves->known[--saves->count].name);
    return NULL;
}

const Save *saves_read(Saves *saves, const char *id, const char *name) {
    Save *save = find(saves, id, name);
    if (save) save->was_read = true;
    return save;
}

static bool keep_if_unreadable(const char *path, Error *error) {
    Bytes text;
    Error problem;
    bool readable = load(path, &text, &problem);
    bytes_free(&text);
    if (readable || file_info(path).kind == FILE_NONE) return true;
    char kept[sizeof(SavePath) + 32];
    int number = 0;
    do {
        snprintf(kept, sizeof kept, "%s.kept-%d", path, ++number);
    } while (file_name_is_taken(kept));
    if (!file_rename(path, kept)) return error_set(error, "%s", strerror(errno));
    fprintf(stderr, "%s; it is kept as %s\n", problem.message, kept);
    return true;
}

static bool store(const SavePath *path, const Bytes *text, Error *error) {
    if (!keep_if_unreadable(path->file, error)) return false;
    if (!text) return file_delete(path->file, error);
    char header[HEADER_SIZE];
    Bytes pieces[] = {{header, make_header(header, text->data, text->size)}, *text};
    return file_make_folders(path->file, error) &&
           file_replace(path->file, pieces, 2, false, error);
}

bool saves_write(Saves *saves, const char *id, const char *name, const Bytes *text, Error *error) {
    if (!saves->on_disk) return true;
    if (!find(saves, id, name)) return error_set(error, "out of memory");
    SavePath path = path_of(saves, id, name);
    Error cause;
    return store(&path, text, &cause) || error_set(error, "%s: %s", path.file, cause.message);
}

bool saves_assume(Saves *saves, const char *name, Bytes text) {
    Save *save = add(saves, name);
    if (save && text.data) save->text = bytes_copy(text.data, text.size);
    return save && (save->text.data || !text.data);
}

void saves_forget(Saves *saves) {
    for (size_t i = 0; i < saves->count; i++) {
        free(saves->known[i].name);
        free(saves->known[i].problem);
        bytes_free(&saves->known[i].text);
    }
    free(saves->known);
    saves->known = NULL;
    saves->count = 0;
}
