/* Adds up what ticks and frames cost. Zero is a fresh meter. */
#pragma once

#include "bindings/host.h"

typedef struct Meter {
    Timing this_frame, last_frame; /* With all of their ticks. */
    int ticks, frames;             /* In the average. */
} Meter;

/* Each also brings the average in `usual` up to date. All times are in seconds. */
void meter_count_tick(Meter *meter, double whole, double physics, Timing *usual);
void meter_count_frame(Meter *meter, double painting, Timing *usual);
