/* The game's folder: the only files that a game can read.
 *
 * A name is a path relative to the folder. One that leaves it, by `..`, a leading slash or a
 * symbolic link, is refused. Errors give the cause alone, except those of folder_open. */
#pragma once

#include "base/text.h"

#include <limits.h>

/* Hears of each file that the game asks for. `content` is NULL if it could not be read. */
typedef void FolderListener(void *context, const char *name, const Bytes *content);

typedef struct Folder {
    char root[PATH_MAX];     /* Absolute, with links resolved and a slash at the end. */
    char main[NAME_MAX + 1]; /* The name of the main script. */
    char name[NAME_MAX + 1]; /* Of the game: its script's, or for main.lua its folder's. */
    FolderListener *listener;
    void *listener_context;
} Folder;

/* `game` is a script, or a folder with main.lua. A link counts as what it points to. */
bool folder_open(Folder *folder, const char *game, Error *error);

/* Writes `name` without `.`, `..` and doubled slashes. */
bool folder_clean_name(const char *name, char clean[static PATH_MAX], Error *error);

typedef enum ReadResult { READ_OK, READ_MISSING, READ_FAILED } ReadResult;

/* The caller frees `bytes`. */
ReadResult folder_read(const Folder *folder, const char *name, Bytes *bytes, Error *error);

/* The names in a subfolder, in byte order, each ending in a zero. Hidden files are left out. */
bool folder_list(const Folder *folder, const char *name, Bytes *names, Error *error);
