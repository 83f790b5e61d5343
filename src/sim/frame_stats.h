/* Adds up what ticks and frames cost. Zero is a fresh meter. */
#pragma once

#include "bindings/host.h"

typedef struct FrameStats {
    Timing this_frame, last_frame; /* With all of their ticks. */
    int ticks, frames;             /* In the average. */
} FrameStats;

/* Each also brings the average in `usual` up to date. All times are in seconds. */
void frame_stats_count_tick(FrameStats *stats, double whole, double physics, Timing *usual);
void frame_stats_count_frame(FrameStats *stats, double painting, Timing *usual);
