#include "assets/pe.h"

#include <stdlib.h>
#include <string.h>

/* The offsets of fields from the signature "PE". */
enum {
    SECTION_COUNT = 6,
    SYMBOL_TABLE = 12,
    OPTIONAL_HEADER_SIZE = 20,
    MAGIC = 24,
    DATA_SIZE = 32,
    SECTION_ALIGNMENT = 56,
    FILE_ALIGNMENT = 60,
    IMAGE_SIZE = 80,
    CHECKSUM = 88,
    SUBSYSTEM = 92,
    RESOURCE_TABLE = 152,
    CERTIFICATE_TABLE = 168,
    RELOCATION_TABLE = 176,
    SECTION_TABLE = 264
};

/* The offsets of fields in a section's header. An "address" is relative to the loaded program. */
enum { USED_SIZE = 8, ADDRESS = 12, RAW_SIZE = 16, RAW_START = 20, FLAGS = 36, SECTION_SIZE = 40 };

#define SIGNATURE_POINTER 60
#define MAGIC_64_BIT 0x20b
#define SUBSYSTEM_GUI 2
#define DISCARDABLE 0x02000000

/* Resources are a tree of directories with three levels: type, id and language. */
enum { DIRECTORY_SIZE = 16, ENTRY_SIZE = 8, LEAF_SIZE = 16, NAMED_COUNT = 12, ID_COUNT = 14 };
#define SUBDIRECTORY 0x80000000
#define ENGLISH 0x409

/* Anything outside the file reads as zero. */
static uint32_t get(const Bytes *file, size_t at, int size) {
    uint32_t value = 0;
    while (size-- > 0 && at < file->size && (size_t)size < file->size - at)
        value = value << 8 | (unsigned char)file->data[at + size];
    return value;
}

static size_t round_up(size_t size, size_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

static size_t header_of(const Bytes *file) {
    return get(file, SIGNATURE_POINTER, 4);
}

/* Where the table of sections ends. */
static size_t table_end(const Bytes *file) {
    size_t header = header_of(file);
    return header + SECTION_TABLE + (size_t)get(file, header + SECTION_COUNT, 2) * SECTION_SIZE;
}

bool pe_is_executable(const Bytes *file) {
    size_t header = header_of(file);
    return get(file, header + MAGIC, 2) == MAGIC_64_BIT && memcmp(file->data, "MZ", 2) == 0 &&
           memcmp(file->data + header, "PE\0", 4) == 0 &&
           get(file, header + OPTIONAL_HEADER_SIZE, 2) == SECTION_TABLE - MAGIC &&
           table_end(file) <= file->size;
}

/* The offset of the header of the section that starts with one of the file's tables. 0 if there is
 * none, or if it is cut short. */
static size_t section_of(const Bytes *file, int table) {
    if (!pe_is_executable(file)) return 0;
    size_t header = header_of(file);
    for (size_t at = header + SECTION_TABLE; at < table_end(file); at += SECTION_SIZE) {
        uint64_t end = (uint64_t)get(file, at + RAW_START, 4) + get(file, at + RAW_SIZE, 4);
        if (get(file, at + ADDRESS, 4) == get(file, header + table, 4) && end <= file->size)
            return at;
    }
    return 0;
}

bool pe_find_resource(const Bytes *file, PeResourceType type, PeResource *resource) {
    size_t section = section_of(file, RESOURCE_TABLE), root = get(file, section + RAW_START, 4);
    size_t count = section ? get(file, root + NAMED_COUNT, 2) + get(file, root + ID_COUNT, 2) : 0;
    for (size_t entry = root + DIRECTORY_SIZE; count-- > 0; entry += ENTRY_SIZE) {
        if (get(file, entry, 4) != type) continue;
        size_t id = root + (get(file, entry + 4, 4) & ~SUBDIRECTORY) + DIRECTORY_SIZE;
        size_t language = root + (get(file, id + 4, 4) & ~SUBDIRECTORY) + DIRECTORY_SIZE;
        size_t leaf = root + get(file, language + 4, 4), size = get(file, leaf + 4, 4);
        size_t start = root + (get(file, leaf, 4) - get(file, section + ADDRESS, 4));
        if (start > file->size || size > file->size - start) return false;
        *resource = (PeResource){type, (uint16_t)get(file, id, 2), {file->data + start, size}};
        return true;
    }
    return false;
}

/* The resource section while it is written. It is all zeros at first. */
typedef struct Tree {
    char *data;
    size_t size, address;
} Tree;

/* Returns the offset of `size` more bytes. */
static size_t tree_take(Tree *tree, size_t size) {
    size_t start = tree->size;
    tree->size += round_up(size, 8);
    return start;
}

static size_t add_directory(Tree *tree, int entries) {
    size_t start = tree_take(tree, DIRECTORY_SIZE + (size_t)entries * ENTRY_SIZE);
    pe_put(tree->data + start + ID_COUNT, 2, (size_t)entries);
    return start;
}

static void set_entry(const Tree *tree, size_t directory, int index, size_t id, size_t target) {
    char *entry = tree->data + directory + DIRECTORY_SIZE + (size_t)index * ENTRY_SIZE;
    pe_put(entry, 4, id);
    pe_put(entry + 4, 4, target);
}

/* Returns the offset of its directory of languages. */
static size_t add_resource(Tree *tree, Bytes content) {
    size_t languages = add_directory(tree, 1), leaf = tree_take(tree, LEAF_SIZE);
    size_t start = tree_take(tree, content.size);
    set_entry(tree, languages, 0, ENGLISH, leaf);
    pe_put(tree->data + leaf, 4, tree->address + start);
    pe_put(tree->data + leaf + 4, 4, content.size);
    memcpy(tree->data + start, content.data, content.size);
    return languages;
}

static void write_tree(Tree *tree, const PeResource *resources, int count) {
    int types = 0;
    for (int i = 0; i < count; i++) types += i == 0 || resources[i].type != resources[i - 1].type;
    size_t root = add_directory(tree, types);
    for (int type = 0, first = 0, end = 0; type < types; type++, first = end) {
        while (end < count && resources[end].type == resources[first].type) end++;
        size_t ids = add_directory(tree, end - first);
        set_entry(tree, root, type, resources[first].type, SUBDIRECTORY | ids);
        for (int i = first; i < end; i++) {
            size_t languages = add_resource(tree, resources[i].content);
            set_entry(tree, ids, i - first, resources[i].id, SUBDIRECTORY | languages);
        }
    }
}

/* Makes the `size` bytes that have been written at the end of `file` its last section, which is the
 * table's too. */
static size_t end_section(Bytes *file, size_t section, int table, size_t address, size_t size) {
    size_t header = header_of(file);
    size_t raw_size = round_up(size, get(file, header + FILE_ALIGNMENT, 4));
    size_t end = round_up(address + size, get(file, header + SECTION_ALIGNMENT, 4));
    size_t data_size = get(file, header + DATA_SIZE, 4) - get(file, section + RAW_SIZE, 4);
    pe_put(file->data + header + DATA_SIZE, 4, data_size + raw_size);
    pe_put(file->data + section + USED_SIZE, 4, size);
    pe_put(file->data + section + ADDRESS, 4, address);
    pe_put(file->data + section + RAW_SIZE, 4, raw_size);
    pe_put(file->data + section + RAW_START, 4, file->size);
    pe_put(file->data + header + table, 4, address);
    pe_put(file->data + header + table + 4, 4, size);
    pe_put(file->data + header + IMAGE_SIZE, 4, end);
    pe_put(file->data + header + SECTION_COUNT, 2,
           (section - header - SECTION_TABLE) / SECTION_SIZE + 1);
    file->size += raw_size;
    return end;
}

/* Nothing refers to the relocations but the header, so they can move. Nor does anything refer to
 * the discardable sections after them. */
static bool can_be_rewritten(const Bytes *file, size_t resources, size_t relocations) {
    size_t header = header_of(file), alignment = get(file, header + FILE_ALIGNMENT, 4);
    if (!resources || relocations != resources + SECTION_SIZE || alignment == 0 ||
        alignment > 65536 || get(file, header + SECTION_ALIGNMENT, 4) == 0 ||
        get(file, resources + RAW_START, 4) < table_end(file) ||
        get(file, relocations + USED_SIZE, 4) > get(file, relocations + RAW_SIZE, 4)) {
        return false;
    }
    for (size_t at = relocations; at < table_end(file); at += SECTION_SIZE) {
        if (!(get(file, at + FLAGS, 4) & DISCARDABLE)) return false;
    }
    return true;
}

bool pe_replace_resources(Bytes *file, const PeResource *resources, int count, Error *error) {
    size_t section = section_of(file, RESOURCE_TABLE), next = section_of(file, RELOCATION_TABLE);
    if (!can_be_rewritten(file, section, next))
        return error_set(error, "it is damaged, or has been altered");
    size_t header = header_of(file), kept = get(file, section + RAW_START, 4);
    size_t relocations = get(file, next + USED_SIZE, 4);
    size_t room = kept + relocations + 2 * (size_t)get(file, header + FILE_ALIGNMENT, 4) + 128;
    for (int i = 0; i < count; i++) room += resources[i].content.size + 128;
    Bytes edited = {calloc(room, 1), kept};
    if (!edited.data) return error_set(error, "out of memory");
    memcpy(edited.data, file->data, kept);
    memset(edited.data + next + SECTION_SIZE, 0, table_end(file) - next - SECTION_SIZE);
    memset(edited.data + header + SYMBOL_TABLE, 0, 8);
    memset(edited.data + header + CERTIFICATE_TABLE, 0, 8);
    memset(edited.data + header + CHECKSUM, 0, 4); /* Only drivers need one. */

    Tree tree = {edited.data + kept, .address = get(file, section + ADDRESS, 4)};
    write_tree(&tree, resources, count);
    size_t address = end_section(&edited, section, RESOURCE_TABLE, tree.address, tree.size);
    memcpy(edited.data + edited.size, file->data + get(file, next + RAW_START, 4), relocations);
    end_section(&edited, next, RELOCATION_TABLE, address, relocations);
    bytes_free(file);
    *file = edited;
    return true;
}

void pe_hide_console(Bytes *file) {
    pe_put(file->data + header_of(file) + SUBSYSTEM, 2, SUBSYSTEM_GUI);
}
