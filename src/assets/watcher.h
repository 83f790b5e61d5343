/* Tells when the files that a game has read were saved, and are whole.
 *
 * Editors truncate and then write, write in pieces, rename a new file over the old, or delete and
 * recreate. So folders are watched, not files, and a save counts only when no watched file is open
 * for writing, newly empty or just gone. The files' sizes and times are also checked a few times a
 * second, for what inotify cannot see: network drives, changed links and replaced folders. */
#pragma once

#include "assets/folder.h"

typedef struct Watcher Watcher;

/* Becomes the folder's listener, and watches all that is read through it, found or not. NULL if
 * malloc fails. */
Watcher *watcher_create(Folder *folder);
void watcher_destroy(Watcher *watcher);

typedef enum WatchResult {
    WATCH_QUIET,
    WATCH_SAVED,  /* Once for each save, or burst of saves. */
    WATCH_STALLED /* Once for a save that has not become whole in a second; `why` names the file. */
} WatchResult;

WatchResult watcher_poll(Watcher *watcher, Error *why);

/* True if a file has been touched since the last WATCH_SAVED, so that what was read since then may
 * be torn. Another WATCH_SAVED will follow when it is whole. */
bool watcher_disturbed(Watcher *watcher);

/* Sleeps for `seconds`, or until a save is ready for watcher_poll. */
void watcher_wait(Watcher *watcher, double seconds);
