#include "sim/frame_stats.h"

#define AVERAGED 60 /* Each new sample has a weight of one in this many. */

void frame_stats_count_tick(FrameStats *stats, double whole, double physics, Timing *average) {
    if (stats->ticks < AVERAGED) stats->ticks++;
    stats->this_frame.update += whole - physics;
    stats->this_frame.physics += physics;
    average->update += (whole - physics - average->update) / stats->ticks;
    average->physics += (physics - average->physics) / stats->ticks;
}

void frame_stats_count_frame(FrameStats *stats, double painting, Timing *average) {
    if (stats->frames < AVERAGED) stats->frames++;
    stats->last_frame = stats->this_frame;
    stats->last_frame.draw += painting;
    stats->this_frame = (Timing){0};
    average->draw += (stats->last_frame.draw - average->draw) / stats->frames;
}
