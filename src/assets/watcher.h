/* Reports when files that the game has read have been saved, once the saving is complete.
 *
 * Editors save in many ways: they truncate and then write, write in pieces, rename a new file over
 * the old, or delete and recreate. So folders are watched, not files, and a save is reported only
 * when no watched file is open for writing, newly empty or just deleted. The files' sizes and times
 * are also checked a few times a second, for changes that the system does not announce, such as
 * those on network drives. */
#pragma once

#include "assets/folder.h"

typedef struct Watcher Watcher;

/* Makes itself the folder's listener, and from then on watches every file that is asked for, even
 * one that is missing. The folder must outlive it. NULL if malloc fails. */
Watcher *watcher_create(Folder *folder);
void watcher_destroy(Watcher *watcher);

typedef enum WatchResult {
    WATCH_QUIET,
    WATCH_SAVED,  /* Once for each save, or burst of saves. */
    WATCH_STALLED /* Once for a save that is still incomplete after a second. `why` names the file.
                   */
} WatchResult;

WatchResult watcher_poll(Watcher *watcher, Error *why);

/* True if a file has changed since the last WATCH_SAVED, so that what was read since then may be
 * half written. Another WATCH_SAVED follows when that save is complete. */
bool watcher_disturbed(Watcher *watcher);

/* Sleeps for `seconds`, or until a save is ready for watcher_poll. */
void watcher_wait(Watcher *watcher, double seconds);
