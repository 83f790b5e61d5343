/* Measures how much real time ticks and frames take, for the overlay's graph and for rt.timing.
 * All times are in seconds. A zeroed FrameStats is ready to use. */
#pragma once

#include "bindings/host.h"

typedef struct FrameStats {
    Timing this_frame, last_frame; /* Totals for a frame, including all the ticks that it ran. */
    int ticks, frames;             /* How many of each the running averages cover so far. */
} FrameStats;

/* Counts a tick that took `whole`, of which `physics` was in world:step, and updates `average`. */
void frame_stats_count_tick(FrameStats *stats, double whole, double physics, Timing *average);

/* Ends a frame whose draw list took `painting` to render, and updates `average`. */
void frame_stats_count_frame(FrameStats *stats, double painting, Timing *average);
