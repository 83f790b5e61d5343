/* Real time, which only the frame loop may know: a game sees ticks. */
#pragma once

/* Seconds since some fixed moment. */
double clock_now(void);
void clock_sleep(double seconds);
