#include "os/clock.h"

#include "os/wide.h"

#define SECONDS_FROM_1601_TO_1970 11644473600LL

double clock_now(void) {
    LARGE_INTEGER count, frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return (double)count.QuadPart / (double)frequency.QuadPart;
}

double clock_thread_time(void) {
    return wide_thread_time(GetCurrentThread());
}

int64_t clock_calendar_microseconds(void) {
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    return (int64_t)(wide_time(now) / 10) - SECONDS_FROM_1601_TO_1970 * 1000000;
}

void clock_sleep(double seconds) {
    wide_sleep(seconds, false);
}
