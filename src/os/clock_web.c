#include "os/clock.h"

#include <emscripten.h>

double clock_now(void) {
    return emscripten_get_now() / 1000;
}

/* A browser does not tell processor time. */
double clock_thread_time(void) {
    return clock_now();
}

// clang-format off
EM_JS(double, date_in_milliseconds, (void), { return Date.now(); })
// clang-format on

int64_t clock_calendar_microseconds(void) {
    return (int64_t)date_in_milliseconds() * 1000;
}

/* A page cannot sleep. Its caller must return to the browser instead. */
void clock_sleep(double seconds) {
    (void)seconds;
}
