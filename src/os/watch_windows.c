/* Each directory has one request for changes under way. Windows completes it by calling
 * on_complete on this thread, but only during an alertable sleep.
 *
 * Windows does not say when a file is closed. So a write is never followed by a CHANGED event, and
 * the caller finds its end with watch_find_writers. */
#include "os/watch.h"

#include "os/file.h"
#include "os/wide.h"

#include <errno.h>
#include <stdlib.h>

#define CHANGES                                                                                    \
    (FILE_NOTIFY_CHANGE_FILE_NAME | FILE_NOTIFY_CHANGE_DIR_NAME | FILE_NOTIFY_CHANGE_SIZE |        \
     FILE_NOTIFY_CHANGE_LAST_WRITE)

typedef struct Directory {
    OVERLAPPED request; /* It is first, so that on_complete can find the rest. */
    struct Directory *next;
    HANDLE handle;
    FileInfo identity;
    int number;
    bool is_complete;
    DWORD error, size;
    DWORD buffer[4096];
} Directory;

struct Watch {
    Directory *directories;
    int last_number;
};

static void WINAPI on_complete(DWORD error, DWORD size, OVERLAPPED *request) {
    Directory *directory = (Directory *)request;
    directory->is_complete = true;
    directory->error = error;
    directory->size = size;
}

static bool ask_for_changes(Directory *directory) {
    directory->is_complete =
        !ReadDirectoryChangesW(directory->handle, directory->buffer, sizeof directory->buffer,
                               FALSE, CHANGES, NULL, &directory->request, on_complete);
    return !directory->is_complete;
}

/* Takes the directory at `link` off its list. */
static void drop(Directory **link) {
    Directory *directory = *link;
    *link = directory->next;
    CancelIo(directory->handle);
    while (!directory->is_complete) SleepEx(INFINITE, TRUE);
    CloseHandle(directory->handle);
    free(directory);
}

Watch *watch_create(void) {
    return calloc(1, sizeof(Watch));
}

void watch_destroy(Watch *watch) {
    while (watch && watch->directories) drop(&watch->directories);
    free(watch);
}

int watch_add_directory(Watch *watch, const char *path) {
    FileInfo info = file_info(path);
    WidePath wide;
    if (info.kind != FILE_DIRECTORY || !wide_from_path(path, &wide)) return 0;
    for (const Directory *known = watch->directories; known; known = known->next) {
        if (known->identity.volume == info.volume && known->identity.index == info.index)
            return known->number;
    }
    Directory *directory = calloc(1, sizeof *directory);
    if (!directory) return 0;
    directory->handle = wide_open(&wide, FILE_LIST_DIRECTORY, SHARE_ALL, FILE_FLAG_OVERLAPPED);
    if (!directory->handle || !ask_for_changes(directory)) {
        if (directory->handle) CloseHandle(directory->handle);
        free(directory);
        return 0;
    }
    directory->identity = info;
    directory->next = watch->directories;
    watch->directories = directory;
    return directory->number = ++watch->last_number;
}

static void report(const Directory *directory, WatchListener *listener, void *context) {
    if (directory->error || directory->size == 0) {
        listener(context, (WatchEvent){.kind = WATCH_EVENT_OVERFLOW});
        return;
    }
    for (const char *at = (const char *)directory->buffer;;) {
        const FILE_NOTIFY_INFORMATION *change = (const FILE_NOTIFY_INFORMATION *)at;
        char name[NAME_SIZE] = "";
        WideCharToMultiByte(CP_UTF8, 0, change->FileName, (int)(change->FileNameLength / 2), name,
                            NAME_SIZE - 1, NULL, NULL);
        bool written =
            change->Action == FILE_ACTION_ADDED || change->Action == FILE_ACTION_MODIFIED;
        listener(context, (WatchEvent){written ? WATCH_EVENT_WRITING : WATCH_EVENT_CHANGED,
                                       directory->number, name});
        if (!change->NextEntryOffset) return;
        at += change->NextEntryOffset;
    }
}

static bool has_events(const Watch *watch) {
    const Directory *directory = watch->directories;
    while (directory && !directory->is_complete) directory = directory->next;
    return directory;
}

void watch_read(Watch *watch, WatchListener *listener, void *context) {
    for (SleepEx(0, TRUE); has_events(watch); SleepEx(0, TRUE)) {
        for (Directory **link = &watch->directories; *link;) {
            Directory *directory = *link;
            if (directory->is_complete) {
                report(directory, listener, context);
                /* A directory that is deleted fails, and does not go while it is held open. */
                bool failed = directory->error && directory->error != ERROR_NOTIFY_ENUM_DIR;
                if (failed || !ask_for_changes(directory)) {
                    drop(link);
                    continue;
                }
            }
            link = &directory->next;
        }
    }
}

static bool is_refused(const WidePath *path, DWORD share) {
    HANDLE file = wide_open(path, GENERIC_READ, share, 0);
    if (file) CloseHandle(file);
    return !file && errno == EBUSY;
}

/* Some editors keep a file open for writing for as long as they show it. So a writer that lets
 * others read may well have finished. */
WatchWriters watch_find_writers(const char *path) {
    WidePath wide;
    if (!wide_from_path(path, &wide)) return WATCH_WRITERS_UNKNOWN;
    if (!is_refused(&wide, SHARE_ALL & ~FILE_SHARE_WRITE)) return WATCH_NO_WRITER;
    return is_refused(&wide, SHARE_ALL) ? WATCH_SOME_WRITER : WATCH_WRITERS_UNKNOWN;
}

bool watch_wait(Watch *watch, double seconds) {
    if (!has_events(watch)) wide_sleep(seconds, true);
    return has_events(watch);
}
