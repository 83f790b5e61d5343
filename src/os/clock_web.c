#include "os/clock.h"

#include <emscripten.h>
#include <stddef.h>
#include <sys/time.h>

double clock_now(void) {
    return emscripten_get_now() / 1000;
}

/* A browser does not tell processor time. */
double clock_thread_time(void) {
    return clock_now();
}

int64_t clock_calendar_microseconds(void) {
    struct timeval now;
    gettimeofday(&now, NULL);
    return (int64_t)now.tv_sec * 1000000 + now.tv_usec;
}

/* A page cannot sleep. Its caller must return to the browser instead. */
void clock_sleep(double seconds) {
    (void)seconds;
}
