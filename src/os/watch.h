/* Notifications of changes to the files in chosen directories.
 *
 * They only make a change known sooner. A system may have none to give, and none gives them for
 * every kind of change, so the caller must also look at its files from time to time. */
#pragma once

#include <stdbool.h>

typedef struct Watch Watch;

/* Returns NULL only if malloc fails. */
Watch *watch_create(void);
void watch_destroy(Watch *watch);

/* Watches the files directly inside a directory. Returns a number above zero that stands for the
 * directory in events, and is the same each time it is added; or 0 if it cannot be watched. */
int watch_add_directory(Watch *watch, const char *path);

typedef enum WatchEventKind {
    WATCH_EVENT_WRITING, /* The file was written to. A CHANGED event may follow when it is closed.
                          */
    WATCH_EVENT_CHANGED, /* It was closed after writing, created, deleted or renamed. */
    WATCH_EVENT_OVERFLOW /* Some events were lost. It has no directory and no name. */
} WatchEventKind;

typedef struct WatchEvent {
    WatchEventKind kind;
    int directory;
    const char *name; /* Within the directory. Valid only during the listener's call. */
} WatchEvent;

typedef void WatchListener(void *context, WatchEvent event);

/* Gives the listener each event since the last call, in order, without waiting. */
void watch_read(Watch *watch, WatchListener *listener, void *context);

typedef enum WatchWriters {
    WATCH_NO_WRITER,
    WATCH_SOME_WRITER,
    WATCH_WRITERS_UNKNOWN
} WatchWriters;

/* Whether any process has the file open for writing. A WRITING event does not prove that one has:
 * it also comes when the file's size or time is set by name. */
WatchWriters watch_find_writers(const char *path);

/* Sleeps for at most `seconds`. Returns true, as soon as it can, if there are events to read. */
bool watch_wait(Watch *watch, double seconds);
