#include "assets/watcher.h"

#include "core/hash.h"
#include "os/clock.h"
#include "os/watch.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SETTLE_SECONDS 0.004 /* For the next file of a "save all". */
#define PATIENCE_SECONDS 1.0
#define SCAN_SECONDS 0.25
#define MOST_WRITERS 64

/* A name within a watched folder. */
typedef struct Entry {
    int folder;
    uint64_t name_hash;
} Entry;

typedef struct File {
    char *path;
    Entry entry;      /* Of the file itself, with links followed. */
    FileInfo info;    /* When it was last looked at. */
    bool had_content; /* When it was last read. */
} File;

struct Watcher {
    Folder *folder;
    Watch *watch;
    File *files;
    size_t count;
    Entry writers[MOST_WRITERS]; /* Written to and not yet closed, whether or not watched yet. */
    size_t writer_count;
    bool pending, stall_told;
    double touched, due, next_scan;
};

static bool same_entry(Entry a, Entry b) {
    return a.folder == b.folder && a.name_hash == b.name_hash;
}

/* Points the watch at where the file is now. True if the file is not as it was last seen. */
static bool look_at(const Watcher *watcher, File *file) {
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

static void touch(Watcher *watcher, double settle) {
    watcher->pending = true;
    watcher->stall_told = false;
    watcher->touched = clock_now();
    watcher->due = watcher->touched + settle;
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

static void on_read(void *context, const char *name, const Bytes *content) {
    Watcher *watcher = context;
    char path[2 * PATH_SIZE];
    snprintf(path, sizeof path, "%s%s", watcher->folder->root, name);
    size_t index = 0;
    while (index < watcher->count && strcmp(watcher->files[index].path, path) != 0) index++;
    if (index == watcher->count) {
        File *files =
            strlen(path) < PATH_SIZE ? realloc(watcher->files, (index + 1) * sizeof *files) : NULL;
        if (!files) return;
        watcher->files = files;
        files[index] = (File){.path = strdup(path)};
        if (!files[index].path) return;
        watcher->count++;
        look_at(watcher, &files[index]);
        if (is_being_written(watcher, files[index].entry)) touch(watcher, SETTLE_SECONDS);
    }
    /* A file caught empty in the middle of a save must not come to count as always empty. */
    File *file = &watcher->files[index];
    file->had_content = content && (content->size > 0 || file->had_content);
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
    folder->listener_context = watcher;
    return watcher;
}

void watcher_destroy(Watcher *watcher) {
    if (!watcher) return;
    watcher->folder->listener = NULL;
    watch_destroy(watcher->watch);
    for (size_t i = 0; i < watcher->count; i++) free(watcher->files[i].path);
    free(watcher->files);
    free(watcher);
}

static void on_event(void *context, WatchEvent event) {
    Watcher *watcher = context;
    if (event.kind == WATCH_EVENT_OVERFLOW) {
        watcher->writer_count = 0; /* The events that close these files may have been lost. */
        return;
    }
    Entry entry = {event.directory, hash_bytes(event.name, strlen(event.name))};
    set_being_written(watcher, entry, event.kind == WATCH_EVENT_WRITING);
    for (size_t i = 0; i < watcher->count; i++) {
        if (same_entry(watcher->files[i].entry, entry)) touch(watcher, SETTLE_SECONDS);
    }
}

static void read_events(Watcher *watcher) {
    watch_read(watcher->watch, on_event, watcher);
}

static bool scan(Watcher *watcher) {
    bool changed = false;
    for (size_t i = 0; i < watcher->count; i++) changed |= look_at(watcher, &watcher->files[i]);
    watcher->next_scan = clock_now() + SCAN_SECONDS;
    return changed;
}

/* A change that came with no event may come with no word of its end, so it has to hold still. */
static void scan_for_unseen_changes(Watcher *watcher) {
    bool changed = scan(watcher);
    if (changed && !watcher->pending) touch(watcher, SCAN_SECONDS / 2);
    read_events(watcher);
}

/* False, with the reason, while some file is in the middle of a save. */
static bool all_whole(const Watcher *watcher, bool patient, Error *why) {
    for (size_t i = 0; i < watcher->count; i++) {
        const File *file = &watcher->files[i];
        const char *name = file->path + strlen(watcher->folder->root);
        if (is_being_written(watcher, file->entry)) {
            return error_set(why, "%s: waiting, as it is still open for writing", name);
        }
        if (!file->had_content || file->info.size > 0) continue;
        if (file->info.kind != FILE_NONE) {
            return error_set(why, "%s: waiting, as it is empty (if it should be, add a blank line)",
                             name);
        }
        if (patient) return false;
    }
    return true;
}

WatchResult watcher_poll(Watcher *watcher, Error *why) {
    read_events(watcher);
    double now = clock_now();
    if (!watcher->pending && now >= watcher->next_scan) scan_for_unseen_changes(watcher);
    if (!watcher->pending || now < watcher->due) return WATCH_QUIET;

    bool unseen = watcher->due - watcher->touched > 2 * SETTLE_SECONDS;
    if (scan(watcher) && unseen) touch(watcher, SCAN_SECONDS / 2);
    read_events(watcher);
    if (now < watcher->due) return WATCH_QUIET;
    bool patient = now < watcher->touched + PATIENCE_SECONDS;
    if (all_whole(watcher, patient, why)) {
        watcher->pending = false;
        return WATCH_SAVED;
    }
    if (patient || watcher->stall_told) return WATCH_QUIET;
    watcher->stall_told = true;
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
