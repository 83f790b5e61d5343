/* Edits a 64-bit Windows executable, whose format Microsoft's "PE Format" describes. Nothing here
 * needs Windows. An error gives only the cause. */
#pragma once

#include "core/text.h"

typedef enum PeResourceType {
    PE_ICON = 3,
    PE_ICON_GROUP = 14,
    PE_VERSION = 16,
    PE_MANIFEST = 24
} PeResourceType;

typedef struct PeResource {
    PeResourceType type;
    uint16_t id;
    Bytes content;
} PeResource;

/* Whether the file starts as such an executable does. */
bool pe_is_executable(const Bytes *file);

/* Finds the first resource of a type. Its `content` is a part of the file, and is not to be freed.
 */
bool pe_find_resource(const Bytes *file, PeResourceType type, PeResource *resource);

/* Gives the file these resources in place of those that it has. They must be sorted by type and
 * then by id. It also drops any symbols, debugging information, signature and checksum. The file's
 * resources must come after its code and data, where linkers put them. */
bool pe_replace_resources(Bytes *file, const PeResource *resources, int count, Error *error);

/* Makes Windows start the program without opening a console for it. */
void pe_hide_console(Bytes *file);

/* Every number in the format is little-endian, and `size` bytes long. */
static inline void pe_put(char *at, int size, size_t value) {
    for (int i = 0; i < size; i++, value >>= 8) at[i] = (char)value;
}
