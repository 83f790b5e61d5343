/* Chooses which files of a game's folder go into a pack. docs/shipping.md gives the rules.
 *
 * It also looks through the scripts and maps that it takes for the names of what it would leave, so
 * as to take that after all, or to tell the author. */
#pragma once

#include "assets/folder.h"

#define PACK_IGNORE ".packignore"

/* What happens to an entry that would be left out, if a script or a map seems to use it. To be
 * "named" is to have the whole name in a string. To be "likely" is also to fit a name that the game
 * puts together, as in `"levels/" .. n .. ".txt"`. */
typedef enum IfUsed {
    WARN_IF_NAMED,
    WARN_IF_LIKELY,
    TAKE_IF_NAMED,
    TAKE_IF_LIKELY,
} IfUsed;

/* A file or a folder. What is inside a folder that is left out has no entries. */
typedef struct SelectionEntry {
    char *name; /* Its path from the game's folder. */
    uint64_t size;
    bool is_folder;
    char *why_left_out; /* NULL if it is packed. */
    IfUsed if_used;
    bool can_be_taken;     /* A line in PACK_IGNORE could take it. */
    const char *wanted_by; /* For one that is left out: the name of a file that seems to use it. */
} SelectionEntry;

/* It owns its entries. They are sorted, with each folder before what is in it. */
typedef struct Selection {
    SelectionEntry *entries;
    size_t count;
} Selection;

/* `folder` must be on the disk. An error names the file. Call selection_free even if it fails. */
bool selection_make(Selection *selection, const Folder *folder, Error *error);
void selection_free(Selection *selection);

/* The entry, of that name or of a folder above it, that keeps a clean name out. NULL if none does.
 */
SelectionEntry *selection_find_left_out(const Selection *selection, const char *name);
