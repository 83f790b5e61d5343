/* The game's folder, on the disk or in a pack. It holds the only files that a game can read.
 *
 * A "name" is a path relative to the folder. One that leads outside, by `..`, a leading slash or a
 * symbolic link, is refused. An error gives only the cause, and the caller adds the name; but those
 * of folder_open are complete. */
#pragma once

#include "assets/pack.h"

/* Called for each file that the game asks for. `content` is NULL if it could not be read. */
typedef void FolderListener(void *context, const char *name, const Bytes *content);

/* False if the file is known not to have been touched by the latest save. */
typedef bool FolderSaveCheck(void *context, const char *name);

typedef struct Folder {
    char root[PATH_SIZE]; /* Absolute, with links resolved and a slash at the end. */
    Pack *pack;           /* If it is set, the files are there, and `root` is empty. */
    Manifest game; /* Without a pack, the game is named after its script, or after its folder if
                      that is main.lua. */
    FolderListener *listener;
    FolderSaveCheck *was_saved; /* NULL if nothing watches the files. */
    void *listener_context;     /* For both. */
} Folder;

/* `game` is the path of a script, of a folder with main.lua in it, or of a pack. Links are
 * followed. Call folder_close even if this fails. */
bool folder_open(Folder *folder, const char *game, Error *error);
void folder_close(Folder *folder);

/* Whether `runtime pack` made the file. */
bool folder_is_packed_game(const char *path);

/* Writes `name` with `.`, `..` and doubled slashes resolved. Fails if it leads outside. */
bool folder_clean_name(const char *name, char clean[static PATH_SIZE], Error *error);

/* Whether a clean name exists in a folder on the disk, and is not a link to outside it. */
bool folder_holds(const Folder *folder, const char *name);

/* Reads a whole file, and tells the listener. The caller frees `bytes`. */
ReadResult folder_read(const Folder *folder, const char *name, Bytes *bytes, Error *error);

/* Lists the names in a subfolder, sorted by their bytes, except those that start with a dot. Each
 * ends in a zero, and an empty name ends the list. The caller frees `names`. */
bool folder_list(const Folder *folder, const char *name, Bytes *names, Error *error);

/* As folder_list, for any directory on the disk, and with the names that start with a dot. */
bool folder_list_all(const char *path, Bytes *names, Error *error);
