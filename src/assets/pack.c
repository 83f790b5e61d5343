#include "assets/pack.h"

#include "assets/file.h"
#include "assets/spelling.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zip.h>

#define SIGNATURE_SIZE 32

/* Says where in an executable its game is. The runtime has one with a size of zero; packing finds
 * that in the copy by its signature, and fills it in. */
typedef struct Marker {
    char signature[SIGNATURE_SIZE];
    uint64_t start, size;
} Marker;

static const volatile Marker own_marker = {"\x01runtime: the game starts at:\x01", 0, 0};

struct Pack {
    MappedFile file;
    Bytes inner; /* The game of a pack for the web. */
    zip_t *zip;
};

bool pack_is_attached(void) {
    return own_marker.size != 0;
}

/* The signature is copied from `own_marker`, because a second literal would put a second match in
 * the executable. */
static const char *find_marker(const char *file, size_t size) {
    char signature[SIGNATURE_SIZE];
    for (int i = 0; i < SIGNATURE_SIZE; i++) signature[i] = own_marker.signature[i];
    for (size_t at = 0; at + sizeof(Marker) <= size; at += sizeof(uint64_t)) {
        if (file[at] == signature[0] && memcmp(file + at, signature, SIGNATURE_SIZE) == 0)
            return file + at;
    }
    return NULL;
}

bool pack_mark_head(Bytes *executable, size_t size, Error *error) {
    const char *marker = find_marker(executable->data, executable->size);
    uint64_t place[] = {executable->size, size};
    if (marker)
        memcpy(executable->data + (marker - executable->data) + SIGNATURE_SIZE, place,
               sizeof place);
    return marker || error_set(error, "the runtime has been altered, and cannot be copied");
}

static bool is_executable(const char *start) {
    return memcmp(start, "\177ELF", 4) == 0 || memcmp(start, "MZ\x90\0", 4) == 0;
}

bool pack_may_be(const char *path) {
    char start[4];
    /* Opening a pipe could block for ever. */
    FILE *file = file_info(path).kind == FILE_REGULAR ? file_open_stream(path, "r") : NULL;
    bool whole = file && fread(start, sizeof start, 1, file) == 1;
    if (file) fclose(file);
    return whole && (is_executable(start) || memcmp(start, "PK\3\4", 4) == 0 ||
                     memcmp(start, "PK\5\6", 4) == 0 /* A zip of no files. */);
}

static bool map_file(Pack *pack, const char *path, Error *error) {
    return file_map(path, &pack->file) || error_set(error, "%s", strerror(errno));
}

static bool open_bytes(Pack *pack, const char *start, uint64_t size, Error *error) {
    zip_error_t cause;
    zip_error_init(&cause);
    zip_source_t *source = zip_source_buffer_create(start, size, 0, &cause);
    pack->zip = source ? zip_open_from_source(source, ZIP_RDONLY, &cause) : NULL;
    if (!pack->zip) {
        zip_source_free(source);
        error_set(error, "it is cut short or damaged (%s)", zip_error_strerror(&cause));
    }
    zip_error_fini(&cause);
    return pack->zip;
}

static bool open_zip(Pack *pack, Error *error) {
    Marker place = {.size = pack->file.size};
    if (is_executable(pack->file.data)) {
        const char *marker = find_marker(pack->file.data, pack->file.size);
        if (marker) memcpy(&place, marker, sizeof place);
        if (!marker || !place.size) return error_set(error, "it is a program that holds no game");
        if (place.start > pack->file.size || place.size > pack->file.size - place.start)
            return error_set(error, "it is cut short");
    }
    return open_bytes(pack, pack->file.data + place.start, place.size, error);
}

static bool unpack(zip_file_t *file, Bytes *bytes) {
    char beyond;
    /* libzip checks the CRC only when a read reaches the end. */
    return zip_fread(file, bytes->data, bytes->size) == (zip_int64_t)bytes->size &&
           zip_fread(file, &beyond, 1) == 0;
}

static bool read_entry(Pack *pack, const zip_stat_t *entry, Bytes *bytes, Error *error) {
    zip_file_t *file = zip_fopen_index(pack->zip, entry->index, 0);
    if (!file) return error_set(error, "it cannot be unpacked (%s)", zip_strerror(pack->zip));
    *bytes = (Bytes){calloc(entry->size + 1, 1), entry->size};
    bool whole = bytes->data && unpack(file, bytes);
    if (!whole) error_set(error, bytes->data ? "it is damaged in the pack" : "out of memory");
    if (!whole) bytes_free(bytes);
    zip_fclose(file);
    return whole;
}

/* If the zip is a pack for the web, this opens the game inside it instead. */
static bool enter_web_pack(Pack *pack, Error *error) {
    zip_stat_t game;
    if (zip_name_locate(pack->zip, PACK_MANIFEST, 0) >= 0 ||
        zip_name_locate(pack->zip, WEB_PACK_PLAYER, 0) < 0 ||
        zip_stat(pack->zip, WEB_PACK_GAME, 0, &game) != 0 || game.size > LARGEST_WEB_GAME)
        return true;
    if (!read_entry(pack, &game, &pack->inner, error)) return false;
    zip_discard(pack->zip);
    return open_bytes(pack, pack->inner.data, pack->inner.size, error);
}

static bool read_setting(const char **at, const char *key, char value[static NAME_SIZE]) {
    size_t skipped = strlen(key), length = strcspn(*at, "\n");
    if (strncmp(*at, key, skipped) != 0 || length <= skipped || length - skipped >= NAME_SIZE)
        return false;
    snprintf(value, NAME_SIZE, "%.*s", (int)(length - skipped), *at + skipped);
    *at += length + ((*at)[length] == '\n');
    return !strchr(value, '/');
}

static bool parse_manifest(const char *text, Manifest *manifest, Error *error) {
    char digits[NAME_SIZE];
    int64_t version;
    bool good = read_setting(&text, "version ", digits) && text_to_integer(digits, &version);
    if (good && version > PACK_VERSION) {
        return error_set(error, "it is a version %s pack; this runtime reads up to version %d",
                         digits, PACK_VERSION);
    }
    good = good && read_setting(&text, "main ", manifest->main) &&
           read_setting(&text, "name ", manifest->name) && manifest->name[0] != '.';
    if (good && read_setting(&text, "memory ", digits)) {
        int64_t *memory = &manifest->memory;
        good = text_to_integer(digits, memory) && *memory >= 1 && *memory <= MOST_MEMORY;
    }
    return good || error_set(error, "its " PACK_MANIFEST " is damaged");
}

Bytes pack_write_manifest(const Manifest *manifest) {
    char text[sizeof *manifest + 64];
    int length = snprintf(text, sizeof text, "version %d\nmain %s\nname %s\n", PACK_VERSION,
                          manifest->main, manifest->name);
    if (manifest->memory) length += sprintf(text + length, "memory %d\n", (int)manifest->memory);
    return bytes_copy(text, (size_t)length);
}

Pack *pack_open(const char *path, Manifest *manifest, bool *has_manifest, Error *error) {
    Pack *pack = calloc(1, sizeof *pack);
    Bytes text = {0};
    error_set(error, "out of memory");
    bool good =
        pack && map_file(pack, path, error) && open_zip(pack, error) && enter_web_pack(pack, error);
    ReadResult result = good ? pack_read(pack, PACK_MANIFEST, &text, error) : READ_FAILED;
    *has_manifest = result == READ_OK && text.data;
    good = result == READ_MISSING || (*has_manifest && parse_manifest(text.data, manifest, error));
    bytes_free(&text);
    if (good) return pack;
    pack_close(pack);
    return NULL;
}

void pack_close(Pack *pack) {
    if (!pack) return;
    if (pack->zip) zip_discard(pack->zip);
    file_unmap(&pack->file);
    bytes_free(&pack->inner);
    free(pack);
}

/* Names a file or folder that is spelt alike, if there is one. Returns false. */
static bool explain_missing(Pack *pack, const char *name, Error *error) {
    zip_int64_t count = zip_get_num_entries(pack->zip, 0);
    for (zip_int64_t i = 0; name[0] && i < count; i++) {
        char real[PATH_SIZE];
        const char *path = zip_get_name(pack->zip, (zip_uint64_t)i, 0);
        size_t length = path ? strlen(path) : 0;
        if (length == 0) continue;
        snprintf(real, sizeof real, "%.*s", (int)length - (path[length - 1] == '/'), path);
        if (!spelling_is_alike(name, real)) continue;
        return strcmp(name, real) == 0 ? error_set(error, "it is not a file")
                                       : spelling_explain(name, real, error);
    }
    return file_not_found(error);
}

ReadResult pack_read(Pack *pack, const char *name, Bytes *bytes, Error *error) {
    zip_stat_t entry;
    *bytes = (Bytes){0};
    if (name[0] && zip_stat(pack->zip, name, 0, &entry) == 0) {
        bool fits = entry.size <= FILE_SIZE_LIMIT || file_too_large(error);
        return fits && read_entry(pack, &entry, bytes, error) ? READ_OK : READ_FAILED;
    }
    explain_missing(pack, name, error);
    return READ_MISSING;
}

/* The first part of a path. */
typedef struct PathPart {
    const char *text;
    size_t length;
} PathPart;

static int compare_parts(const void *first, const void *second) {
    const PathPart *a = first, *b = second;
    int order = memcmp(a->text, b->text, a->length < b->length ? a->length : b->length);
    return order ? order : (a->length > b->length) - (a->length < b->length);
}

bool pack_list(Pack *pack, const char *name, Bytes *names, Error *error) {
    size_t entries = (size_t)zip_get_num_entries(pack->zip, 0), length = strlen(name);
    size_t count = 0, size = 1;
    bool exists = length == 0;
    PathPart *parts = calloc(entries + 1, sizeof *parts);
    if (!parts) return error_set(error, "out of memory");
    for (size_t i = 0; i < entries; i++) {
        const char *path = zip_get_name(pack->zip, i, 0);
        if (!path || (length && (strncmp(path, name, length) != 0 || path[length] != '/')))
            continue;
        exists = true;
        path += length ? length + 1 : 0;
        PathPart part = {path, strcspn(path, "/")};
        if (part.length == 0 || path[0] == '.') continue;
        parts[count++] = part;
        size += part.length + 1;
    }
    *names = (Bytes){exists ? calloc(size, 1) : NULL, 0};
    if (names->data) qsort(parts, count, sizeof *parts, compare_parts);
    for (size_t i = 0; names->data && i < count; i++) {
        if (i && compare_parts(&parts[i - 1], &parts[i]) == 0) continue;
        memcpy(names->data + names->size, parts[i].text, parts[i].length);
        names->size += parts[i].length + 1;
    }
    free(parts);
    return names->data ||
           (exists ? error_set(error, "out of memory") : explain_missing(pack, name, error));
}
