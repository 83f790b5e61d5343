#include "os/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <unistd.h>

#define EVENTS                                                                                     \
    (IN_MODIFY | IN_CLOSE_WRITE | IN_CREATE | IN_DELETE | IN_MOVED_FROM | IN_MOVED_TO |            \
     IN_EXCL_UNLINK)

struct Watch {
    int inotify; /* -1 if the user has too many open already. There are then no events. */
};

Watch *watch_create(void) {
    Watch *watch = malloc(sizeof *watch);
    if (watch) watch->inotify = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    return watch;
}

void watch_destroy(Watch *watch) {
    if (watch && watch->inotify >= 0) close(watch->inotify);
    free(watch);
}

int watch_add_directory(Watch *watch, const char *path) {
    int directory = inotify_add_watch(watch->inotify, path, EVENTS);
    return directory > 0 ? directory : 0;
}

void watch_read(Watch *watch, WatchListener *listener, void *context) {
    _Alignas(struct inotify_event) char buffer[8192];
    ssize_t size;
    while ((size = read(watch->inotify, buffer, sizeof buffer)) > 0) {
        for (const char *at = buffer; at < buffer + size;) {
            const struct inotify_event *event = (const struct inotify_event *)at;
            if (event->mask & IN_Q_OVERFLOW) {
                listener(context, (WatchEvent){.kind = WATCH_EVENT_OVERFLOW});
            } else if (event->len > 0) {
                WatchEventKind kind =
                    event->mask & IN_MODIFY ? WATCH_EVENT_WRITING : WATCH_EVENT_CHANGED;
                listener(context, (WatchEvent){kind, event->wd, event->name});
            }
            at += sizeof *event + event->len;
        }
    }
}

/* The kernel grants a read lease only while nobody has the file open for writing. It grants none on
 * another user's file, or on some file systems. */
WatchWriters watch_find_writers(const char *path) {
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) return WATCH_WRITERS_UNKNOWN;
    /* If a writer comes before the close, we get a signal. Unlike SIGIO, this one is ignored. */
    bool leased = fcntl(file, F_SETSIG, SIGURG) == 0 && fcntl(file, F_SETLEASE, F_RDLCK) == 0;
    bool refused = !leased && errno == EAGAIN;
    close(file);
    return leased ? WATCH_NO_WRITER : refused ? WATCH_SOME_WRITER : WATCH_WRITERS_UNKNOWN;
}

bool watch_wait(Watch *watch, double seconds) {
    struct pollfd events = {.fd = watch->inotify, .events = POLLIN};
    int milliseconds = (int)(seconds * 1000) + 1; /* Rounded up, or a short wait would spin. */
    return poll(&events, 1, milliseconds) > 0;
}
