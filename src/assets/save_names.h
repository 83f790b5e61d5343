/* The names of the files that hold saves.
 *
 * A save's file is normally NAME.save. But Windows cannot have "12:30.save" or "con.save", nor
 * "slot.save" beside "Slot.save". Such a name is *escaped*: it becomes "%", its CRC-32, "-", and
 * then the name with %HH for each awkward byte. Every system reads escaped names, so a folder of
 * saves can be copied from one to another. */
#pragma once

#include "os/file.h"

#define SAVE_EXTENSION ".save"

/* An escaped name is at most three times as long, and has ten bytes before it. */
#define ESCAPED_SIZE (3 * NAME_SIZE + 16)

void save_name_escape(const char *name, char escaped[static ESCAPED_SIZE]);

/* Writes the name of the file in `folder`, which ends in a slash, that holds this save or would. */
void save_name_to_file(const char *folder, const char *name, char file[static ESCAPED_SIZE]);

/* Writes the name of the save that a file holds. False if it is not named as a save is. */
bool save_name_from_file(const char *file, char name[static NAME_SIZE]);
