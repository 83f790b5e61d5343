#include "assets/watcher.h"

#include "core/hash.h"
#include "os/clock.h"
#include "os/watch.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* How long to wait after a change, in case a "save all" has another file to write. */
#define SETTLE_SECONDS 0.004
/* How long to wait for a deleted file to come back, and before reporting a stalled save. */
#define PATIENCE_SECONDS 1.0
#define SCAN_SECONDS 0.25
#define MOST_WRITERS 64

/* A name within a watched folder. */
typedef struct Entry {
    int folder;
    uint64_t name_hash;
} Entry;

typedef struct WatchedFile {
    char *path;
    Entry entry;         /* Of the file itself, with links followed. */
    FileInfo info;       /* When it was last looked at. */
    bool had_content;    /* If so, finding it empty or missing suggests a save in progress. */
    bool reported_empty; /* The user has been told that the watcher is waiting for it. */
    bool touched;        /* Since the last WATCH_SAVED, by an event or by a change in its `info`. */
} WatchedFile;

struct Watcher {
    Folder *folder;
    Watch *watch;
    WatchedFile *files;
    size_t count;
    Entry writers[MOST_WRITERS]; /* Written to and not yet closed, whether or not watched yet. */
    size_t writer_count;
    uint64_t *saved; /* Hashes of the names that the last WATCH_SAVED was about. NULL means any. */
    size_t saved_count;
    bool pending, stall_reported;
    double changed_at, due, next_scan;
};

static bool same_entry(Entry a, Entry b) {
    return a.folder == b.folder && a.name_hash == b.name_hash;
}

/* Updates what is known of a file, and watches the folder that it is now in. True if it has
 * changed. */
static bool examine(const Watcher *watcher, WatchedFile *file) {
    FileInfo old = file->info, now = file->info = file_info(file->path);
    bool changed = old.kind != now.kind || old.index != now.index || old.size != now.size ||
                   old.modified != now.modified;
    if (!changed && file->entry.folder > 0) return false;
    char path[PATH_SIZE];
    if (!file_resolve_path(file->path, path)) snprintf(path, sizeof path, "%s", file->path);
    char *name = strrchr(path, '/') + 1;
    file->entry.name_hash = hash_bytes(name, strlen(name));
    *name = '\0';
    file->entry.folder = watch_add_directory(watcher->watch, path);
    return changed;
}

static void note_change(Watcher *watcher, double settle) {
    watcher->pending = true;
    watcher->stall_reported = false;
    watcher->changed_at = clock_now();
    watcher->due = watcher->changed_at + settle;
}

static bool is_being_written(const Watcher *watcher, Entry entry) {
    for (size_t i = 0; i < watcher->writer_count; i++) {
        if (same_entry(watcher->writers[i], entry)) return true;
    }
    return false;
}

static void set_being_written(Watcher *watcher, Entry entry, bool written) {
    size_t kept = 0;
    for (size_t i = watcher->writer_count == MOST_WRITERS; i < watcher->writer_count; i++) {
        if (!same_entry(watcher->writers[i], entry)) watcher->writers[kept++] = watcher->writers[i];
    }
    if (written) watcher->writers[kept++] = entry;
    watcher->writer_count = kept;
}

/* A write may have no event for its end: on Windows, or if only the file's time or size was set. So
 * ask the system. If it cannot tell, a file that has been still for PATIENCE_SECONDS counts as
 * closed. */
static bool is_still_open(Watcher *watcher, const WatchedFile *file, bool patient) {
    if (!is_being_written(watcher, file->entry)) return false;
    WatchWriters writers = watch_find_writers(file->path);
    bool open = writers == WATCH_SOME_WRITER || (writers == WATCH_WRITERS_UNKNOWN && patient);
    if (!open) set_being_written(watcher, file->entry, false);
    return open;
}

static void on_read(void *context, const char *name, const Bytes *content) {
    Watcher *watcher = context;
    char path[2 * PATH_SIZE];
    snprintf(path, sizeof path, "%s%s", watcher->folder->root, name);
    size_t index = 0;
    while (index < watcher->count && strcmp(watcher->files[index].path, path) != 0) index++;
    if (index == watcher->count) {
        WatchedFile *files =
            strlen(path) < PATH_SIZE ? realloc(watcher->files, (index + 1) * sizeof *files) : NULL;
        if (!files) return;
        watcher->files = files;
        files[index] = (WatchedFile){.path = strdup(path)};
        if (!files[index].path) return;
        watcher->count++;
        examine(watcher, &files[index]);
        files[index].touched = is_still_open(watcher, &files[index], true);
        if (files[index].touched) note_change(watcher, SETTLE_SECONDS);
    }
    /* A file that once had content keeps this flag even if it is read while a save has emptied it.
     */
    WatchedFile *file = &watcher->files[index];
    file->had_content = content && (content->size > 0 || file->had_content);
}

static bool was_saved(void *context, const char *name) {
    const Watcher *watcher = context;
    uint64_t hash = hash_bytes(name, strlen(name));
    for (size_t i = 0; i < watcher->saved_count; i++) {
        if (watcher->saved[i] == hash) return true;
    }
    return !watcher->saved;
}

static void list_saved_files(Watcher *watcher) {
    free(watcher->saved);
    watcher->saved = malloc((watcher->count + 1) * sizeof *watcher->saved);
    watcher->saved_count = 0;
    for (size_t i = 0; watcher->saved && i < watcher->count; i++) {
        WatchedFile *file = &watcher->files[i];
        if (!file->touched) continue;
        const char *name = file->path + strlen(watcher->folder->root);
        watcher->saved[watcher->saved_count++] = hash_bytes(name, strlen(name));
        file->touched = false;
    }
}

Watcher *watcher_create(Folder *folder) {
    Watcher *watcher = calloc(1, sizeof *watcher);
    if (!watcher) return NULL;
    watcher->folder = folder;
    watcher->watch = watch_create();
    if (!watcher->watch) {
        free(watcher);
        return NULL;
    }
    folder->listener = on_read;
    folder->was_saved = was_saved;
    folder->listener_context = watcher;
    return watcher;
}

void watcher_destroy(Watcher *watcher) {
    if (!watcher) return;
    watcher->folder->listener = NULL;
    watcher->folder->was_saved = NULL;
    free(watcher->saved);
    watch_destroy(watcher->watch);
    for (size_t i = 0; i < watcher->count; i++) free(watcher->files[i].path);
    free(watcher->files);
    free(watcher);
}

/* An author who knows that one file is empty, and goes on to save another, means it to be. */
static void accept_empty_files(Watcher *watcher, WatchedFile *saved) {
    saved->reported_empty = false;
    for (WatchedFile *file = watcher->files; file < watcher->files + watcher->count; file++) {
        if (file->reported_empty) file->had_content = file->reported_empty = false;
    }
}

static void on_event(void *context, WatchEvent event) {
    Watcher *watcher = context;
    if (event.kind == WATCH_EVENT_OVERFLOW) {
        watcher->writer_count = 0; /* The events that close these files may have been lost. */
        for (size_t i = 0; i < watcher->count; i++) watcher->files[i].touched = true;
        return;
    }
    Entry entry = {event.directory, hash_bytes(event.name, strlen(event.name))};
    set_being_written(watcher, entry, event.kind == WATCH_EVENT_WRITING);
    for (size_t i = 0; i < watcher->count; i++) {
        if (!same_entry(watcher->files[i].entry, entry)) continue;
        watcher->files[i].touched = true;
        note_change(watcher, SETTLE_SECONDS);
        accept_empty_files(watcher, &watcher->files[i]);
    }
}

static void read_events(Watcher *watcher) {
    watch_read(watcher->watch, on_event, watcher);
}

static bool scan(Watcher *watcher) {
    bool changed = false;
    for (size_t i = 0; i < watcher->count; i++) {
        if (examine(watcher, &watcher->files[i])) changed = watcher->files[i].touched = true;
    }
    watcher->next_scan = clock_now() + SCAN_SECONDS;
    return changed;
}

/* Without events there is no telling when the writing ends, so the files must stay unchanged for a
 * while. */
static void scan_for_unseen_changes(Watcher *watcher) {
    bool changed = scan(watcher);
    if (changed && !watcher->pending) note_change(watcher, SCAN_SECONDS / 2);
    read_events(watcher);
}

/* False if some file is in the middle of a save. `why` says which, unless it is merely missing. */
static bool all_complete(Watcher *watcher, bool patient, Error *why) {
    for (size_t i = 0; i < watcher->count; i++) {
        WatchedFile *file = &watcher->files[i];
        const char *name = file->path + strlen(watcher->folder->root);
        if (is_still_open(watcher, file, patient)) {
            return error_set(why, "%s: waiting, as it is still open for writing", name);
        }
        if (!file->had_content || file->info.size > 0) continue;
        if (file->info.kind != FILE_NONE) {
            file->reported_empty = !patient;
            return error_set(why, "%s: waiting, as it is empty (if it should be, add a blank line)",
                             name);
        }
        if (patient) return false;
        file->had_content = false; /* It is gone for good, so later saves need not wait for it. */
    }
    return true;
}

WatchResult watcher_poll(Watcher *watcher, Error *why) {
    read_events(watcher);
    double now = clock_now();
    if (!watcher->pending && now >= watcher->next_scan) scan_for_unseen_changes(watcher);
    if (!watcher->pending || now < watcher->due) return WATCH_QUIET;

    bool unseen = watcher->due - watcher->changed_at > 2 * SETTLE_SECONDS;
    if (scan(watcher) && unseen) note_change(watcher, SCAN_SECONDS / 2);
    read_events(watcher);
    if (now < watcher->due) return WATCH_QUIET;
    bool patient = now < watcher->changed_at + PATIENCE_SECONDS;
    if (all_complete(watcher, patient, why)) {
        watcher->pending = false;
        list_saved_files(watcher);
        return WATCH_SAVED;
    }
    if (patient || watcher->stall_reported) return WATCH_QUIET;
    watcher->stall_reported = true;
    return WATCH_STALLED;
}

bool watcher_disturbed(Watcher *watcher) {
    read_events(watcher);
    scan_for_unseen_changes(watcher);
    return watcher->pending;
}

void watcher_wait(Watcher *watcher, double seconds) {
    double start = clock_now(), now = start;
    for (;;) {
        double end = start + seconds;
        if (watcher->pending && watcher->due > start) end = fmin(end, watcher->due);
        if (now >= end) return;
        if (watch_wait(watcher->watch, end - now)) read_events(watcher);
        now = clock_now();
    }
}
