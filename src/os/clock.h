/* Real time, in seconds. Games never see it: their time is counted in ticks. */
#pragma once

#include <stdint.h>

/* Time since an arbitrary moment. It never goes backwards, so use it to measure intervals. */
double clock_now(void);

/* The processor time that the calling thread has used. It stands still while the thread sleeps or
 * waits for a core. */
double clock_thread_time(void);

/* The date and time, in microseconds since the start of 1970 (UTC). */
int64_t clock_calendar_microseconds(void);

/* Sleeps for about `seconds`, which may be zero or negative. A signal can end the sleep early. */
void clock_sleep(double seconds);
