#include "assets/saves.h"

#include "assets/file.h"
#include "assets/save_names.h"
#include "os/path.h"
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

/* It ends in a slash. */
static SavePath folder_of(const Saves *saves, const char *id) {
    SavePath path;
    if (saves->folder) {
        snprintf(path.file, sizeof path.file, "%s/", saves->folder);
        return path;
    }
    char data[PATH_SIZE], escaped[ESCAPED_SIZE];
    system_data_directory(data);
    if (!id) id = saves->default_id;
    save_name_escape(id, escaped);
    snprintf(path.file, sizeof path.file, "%s/runtime-saves/%s/", data,
             path_allows_name(id) ? id : escaped);
    return path;
}

static SavePath path_of(const Saves *saves, const char *id, const char *name) {
    SavePath path = folder_of(saves, id);
    char file[ESCAPED_SIZE];
    save_name_to_file(path.file, name, file);
    size_t used = strlen(path.file);
    snprintf(path.file + used, sizeof path.file - used, "%s", file);
    return path;
}

static size_t make_header(char header[static HEADER_SIZE], const char *text, size_t size) {
    return (size_t)snprintf(header, HEADER_SIZE, SIGNATURE "%d %zu %08lx\n", SAVE_VERSION, size,
                            crc32_z(0, (const Bytef *)text, size));
}

/* Undoes what git, a file transfer or an editor does to a text. A save has no byte-order mark, no
 * carriage return, no blank line and no space before a line's end, and its last line is ended. */
static bool tidy_text(Bytes *file) {
    char *text = realloc(file->data, file->size + 2);
    if (!text) return false;
    text[file->size] = '\n';
    size_t kept = 0;
    for (size_t i = strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0; i <= file->size; i++) {
        if (text[i] != '\n' && text[i] != '\r') {
            text[kept++] = text[i];
            continue;
        }
        while (kept > 0 && (text[kept - 1] == ' ' || text[kept - 1] == '\t')) kept--;
        if (kept > 0 && text[kept - 1] != '\n') text[kept++] = '\n';
    }
    text[kept] = '\0';
    *file = (Bytes){text, kept};
    return true;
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
    if (file_read(path, text, &cause) &&
        (strip_header(text, &cause) || (tidy_text(text) && strip_header(text, &cause)))) {
        return true;
    }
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

static Save *find_known(const Saves *saves, const char *name) {
    for (size_t i = 0; i < saves->count; i++) {
        if (strcmp(saves->known[i].name, name) == 0) return &saves->known[i];
    }
    return NULL;
}

static Save *find(Saves *saves, const char *id, const char *name) {
    Save *save = find_known(saves, name);
    if (save) return save;
    save = add(saves, name);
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

typedef struct Listing {
    const Saves *saves;
    const char *id;
    Bytes names;
    bool out_of_memory;
} Listing;

static void list_name(Listing *listing, const char *name) {
    listing->out_of_memory |= !bytes_append(&listing->names, name, strlen(name) + 1);
}

static void list_if_unknown_save(void *context, const char *file) {
    Listing *listing = context;
    char name[NAME_SIZE];
    if (!save_name_from_file(file, name)) return;
    SavePath path = path_of(listing->saves, listing->id, name);
    bool is_in_use = strcmp(path.file + file_folder_length(path.file), file) == 0;
    if (is_in_use && !find_known(listing->saves, name) && file_info(path.file).kind == FILE_REGULAR)
        list_name(listing, name);
}

/* A save is known before it is written or deleted. So the disk is asked only about the others,
 * which the game cannot have changed. */
const Bytes *saves_list(Saves *saves, const char *id, Error *error) {
    if (saves->names.data) return &saves->names;
    Listing listing = {saves, id, .names = bytes_copy("", 0)};
    for (size_t i = 0; i < saves->count; i++) {
        const Save *save = &saves->known[i];
        if (save->text.data || save->problem) list_name(&listing, save->name);
    }
    SavePath folder = folder_of(saves, id);
    if (saves->on_disk && !directory_visit(folder.file, list_if_unknown_save, &listing) &&
        !file_error_is_missing()) {
        error_set(error, "%s: %s", folder.file, strerror(errno));
    } else if (listing.out_of_memory || !listing.names.data) {
        error_set(error, "out of memory");
    } else {
        saves->names = listing.names;
        return &saves->names;
    }
    bytes_free(&listing.names);
    return NULL;
}

void saves_tidy(const Saves *saves, const char *id) {
    if (!saves->on_disk) return;
    SavePath any = folder_of(saves, id);
    file_remove_stale_drafts(any.file, DRAFT_PREFIX);
    file_remove_stale_drafts(any.file, ".draft-"); /* As version 0.1.0 named them. */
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

bool saves_assume_names(Saves *saves, Bytes names) {
    bytes_free(&saves->names);
    saves->names = bytes_copy(names.data, names.size);
    return saves->names.data;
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
    bytes_free(&saves->names);
    saves->names_recorded = false;
}
