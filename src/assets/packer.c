#include "assets/packer.h"

#include <stdlib.h>
#include <time.h>
#include <zip.h>

#define LARGEST_GAME ((size_t)2 << 30)

typedef struct Packer {
    const Folder *folder;
    zip_t *zip;
    Error *error;
} Packer;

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

static bool add_entry(const Packer *packer, const SelectionEntry *entry) {
    if (entry->is_folder)
        return set_fixed_date(packer, zip_dir_add(packer->zip, entry->name, ZIP_FL_ENC_GUESS));
    Bytes content;
    Error cause;
    if (folder_read(packer->folder, entry->name, &content, &cause) != READ_OK)
        return error_set(packer->error, "%s: %s", entry->name, cause.message);
    return add(packer, entry->name, content);
}

static bool add_all(const Packer *packer, const Selection *selection, const Manifest *manifest) {
    const SelectionEntry *end = selection->entries + selection->count;
    uint64_t size = 0;
    for (const SelectionEntry *entry = selection->entries; entry < end; entry++)
        size += entry->why_left_out || entry->is_folder ? 0 : entry->size;
    if (size > LARGEST_GAME) {
        return error_set(packer->error,
                         "%s: it holds more than %zu GiB; give the game a folder of its own",
                         packer->folder->root, LARGEST_GAME >> 30);
    }
    bool good = add(packer, PACK_MANIFEST, pack_write_manifest(manifest));
    for (const SelectionEntry *entry = selection->entries; good && entry < end; entry++)
        good = entry->why_left_out || add_entry(packer, entry);
    return good;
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

/* Returns the memory that the zip is to be made in, for end_zip. On failure `packer` has no zip. */
static zip_source_t *begin_zip(Packer *packer) {
    error_set(packer->error, "runtime: out of memory");
    zip_source_t *memory = zip_source_buffer_create(NULL, 0, 0, NULL);
    packer->zip = memory ? zip_open_from_source(memory, ZIP_TRUNCATE, NULL) : NULL;
    if (packer->zip) zip_source_keep(memory);
    return memory;
}

static bool end_zip(const Packer *packer, zip_source_t *memory, bool filled, Bytes *zip) {
    *zip = (Bytes){0};
    bool closed = filled && zip_close(packer->zip) == 0;
    if (packer->zip && !closed) zip_discard(packer->zip);
    bool good = closed && read_back(memory, zip);
    zip_source_free(memory);
    return good;
}

bool packer_zip(const Folder *folder, const Selection *selection, const Manifest *manifest,
                Bytes *zip, Error *error) {
    Packer packer = {folder, .error = error};
    zip_source_t *memory = begin_zip(&packer);
    return end_zip(&packer, memory, packer.zip && add_all(&packer, selection, manifest), zip);
}

bool packer_zip_files(PackerFile *files, int count, Bytes *zip, Error *error) {
    Packer packer = {.error = error};
    zip_source_t *memory = begin_zip(&packer);
    bool filled = packer.zip;
    for (int i = 0; filled && i < count; i++) {
        filled = add(&packer, files[i].name, files[i].content);
        files[i].content = (Bytes){0};
    }
    return end_zip(&packer, memory, filled, zip);
}
