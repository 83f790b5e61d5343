/* Reads and writes the files of rt.save, which docs/formats.md describes. The text in them is made
 * and parsed by bindings/save_text.h.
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
    Bytes names;         /* What saves_list gives. Its `data` is NULL until that is first called. */
    bool names_recorded; /* They have been written to the replay that --record is making. */
} Saves;

/* `id` names the game's folder of saves, and is NULL for `default_id`. Neither it nor `name` may
 * hold a slash or start with a dot. */

/* Returns the save as it was when first read. The pointer is valid until the next call. NULL if
 * malloc fails. */
const Save *saves_read(Saves *saves, const char *id, const char *name);

/* Returns the names of the saves that there were before the game wrote or deleted any, in no fixed
 * order. Each ends in a zero. It is valid until saves_forget. NULL on failure. */
const Bytes *saves_list(Saves *saves, const char *id, Error *error);

/* Removes what a game that was killed while it saved has left in its folder. */
void saves_tidy(const Saves *saves, const char *id);

/* Writes the file, or deletes it if `text` is NULL. An existing file that cannot be read is first
 * renamed, so that it is not lost. An error names the file. */
bool saves_write(Saves *saves, const char *id, const char *name, const Bytes *text, Error *error);

/* Makes saves_read return a copy of `text` for this name, whatever is on the disk. Replays use it.
 * False if malloc fails. */
bool saves_assume(Saves *saves, const char *name, Bytes text);

/* The same, for the result of saves_list. */
bool saves_assume_names(Saves *saves, Bytes names);

/* Frees every save that is kept here, so that the next read goes to the disk. */
void saves_forget(Saves *saves);
