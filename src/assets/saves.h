/* The files of rt.save: docs/formats.md describes them. What their text means is Lua's business.
 *
 * A game must read the same again when its ticks are run again, so each save is read from the disk
 * once, and kept here as it first was. What the game writes later it keeps itself, in its arena. */
#pragma once

#include "core/text.h"

#define SAVE_VERSION 1

typedef struct Save {
    char *name;
    Bytes text;    /* Its `data` is NULL if there was no such save. */
    char *problem; /* Why it could not be read, or NULL. */
    bool was_read; /* By the game. */
    bool recorded; /* For the use of --record. */
} Save;

/* Set the first three fields, and leave the rest zero. */
typedef struct Saves {
    const char *folder; /* NULL for the game's own, in the user's data folder. */
    const char *default_id;
    bool on_disk; /* If not, there are no saves but those given to saves_assume. */
    Save *known;
    size_t count;
} Saves;

/* `id` may be NULL. Neither it nor `name` may hold a slash or start with a dot. */

/* The save as it first was. It is good until the next call; NULL if malloc fails. */
const Save *saves_read(Saves *saves, const char *id, const char *name);

/* Writes the file, or deletes it if `text` is NULL. One that cannot be read is first moved aside.
 */
bool saves_write(Saves *saves, const char *id, const char *name, const Bytes *text, Error *error);

/* Says how a save first was, whatever is on the disk. It is copied. False if malloc fails. */
bool saves_assume(Saves *saves, const char *name, Bytes text);

/* Frees all, so that the disk is read afresh. */
void saves_forget(Saves *saves);
