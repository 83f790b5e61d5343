/* For a system with no notifications: changes are found only by looking at the files. */
#include "os/watch.h"

#include "os/clock.h"

#include <stdlib.h>

struct Watch {
    char unused;
};

Watch *watch_create(void) {
    return malloc(sizeof(Watch));
}

void watch_destroy(Watch *watch) {
    free(watch);
}

int watch_add_directory(Watch *watch, const char *path) {
    (void)watch;
    (void)path;
    return 0;
}

void watch_read(Watch *watch, WatchListener *listener, void *context) {
    (void)watch;
    (void)listener;
    (void)context;
}

WatchWriters watch_find_writers(const char *path) {
    (void)path;
    return WATCH_WRITERS_UNKNOWN;
}

bool watch_wait(Watch *watch, double seconds) {
    (void)watch;
    clock_sleep(seconds);
    return false;
}
