/* Reads and writes the files of rt.save, which docs/formats.md describes. The text in them is made
 * and parsed in Lua.
 *
 * Rewinding runs ticks again, and they must then read what they read the first time. So each save
 * is read from the disk only once, and kept here unchanged. The game keeps what it writes after
 * that in its own arena, where rewinding undoes it. */
#pragma once

#include "core/text.h"

#define SAVE_VERSION 1

typedef struct Save {
    char *name;
    Bytes text;    /* Its `data` is NULL if there was no such save. */
    char *problem; /* Why it could not be read, or NULL. */
    bool was_read; /* The game has asked for it. */
    bool recorded; /* It has been written to the replay that --record is making. */
} Save;

/* Set the first three fields, and leave the rest zero. */
typedef struct Saves {
    const char *folder; /* NULL for the game's own, in the user's data folder. */
    const char *default_id;
    bool on_disk; /* If not, there are no saves but those given to saves_assume. */
    Save *known;
    size_t count;
} Saves;

/* `id` names the game's folder of saves, and is NULL for `default_id`. Neither it nor `name` may
 * hold a slash or start with a dot. */

/* Returns the save as it was when first read. The pointer is valid until the next call. NULL if
 * malloc fails. */
const Save *saves_read(Saves *saves, const char *id, const char *name);

/* Writes the file, or deletes it if `text` is NULL. An existing file that cannot be read is first
 * renamed, so that it is not lost. An error names the file. */
bool saves_write(Saves *saves, const char *id, const char *name, const Bytes *text, Error *error);

/* Makes saves_read return a copy of `text` for this name, whatever is on the disk. Replays use it.
 * False if malloc fails. */
bool saves_assume(Saves *saves, const char *name, Bytes text);

/* Frees every save that is kept here, so that the next read goes to the disk. */
void saves_forget(Saves *saves);
