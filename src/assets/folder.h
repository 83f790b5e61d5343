/* The game's folder, on the disk or in a pack: the only files that a game can read.
 *
 * A name is a path relative to the folder. One that leaves it, by `..`, a leading slash or a
 * symbolic link, is refused. Errors give the cause alone, except those of folder_open. */
#pragma once

#include "assets/pack.h"

/* Hears of each file that the game asks for. `content` is NULL if it could not be read. */
typedef void FolderListener(void *context, const char *name, const Bytes *content);

typedef struct Folder {
    char root[PATH_SIZE]; /* Absolute, with links resolved and a slash at the end. */
    Pack *pack;           /* If it is set, the files are there, and `root` is empty. */
    Manifest game;        /* Its `name` is that of its script, or for main.lua of its folder. */
    FolderListener *listener;
    void *listener_context;
} Folder;

/* `game` is a script, a folder with main.lua, or a pack. A link counts as what it points to. Call
 * folder_close either way. */
bool folder_open(Folder *folder, const char *game, Error *error);
void folder_close(Folder *folder);

/* Whether `runtime pack` made the file. */
bool folder_is_packed_game(const char *path);

/* Writes `name` without `.`, `..` and doubled slashes. */
bool folder_clean_name(const char *name, char clean[static PATH_SIZE], Error *error);

/* False for a link that leaves the folder. */
bool folder_holds(const Folder *folder, const char *name);

/* The caller frees `bytes`. */
ReadResult folder_read(const Folder *folder, const char *name, Bytes *bytes, Error *error);

/* The names in a subfolder, in byte order, each ending in a zero. Hidden files are left out. */
bool folder_list(const Folder *folder, const char *name, Bytes *names, Error *error);
