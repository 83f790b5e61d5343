#include "sim/frame_stats.h"

#define AVERAGED 60

void frame_stats_count_tick(FrameStats *stats, double whole, double physics, Timing *usual) {
    if (stats->ticks < AVERAGED) stats->ticks++;
    stats->this_frame.update += whole - physics;
    stats->this_frame.physics += physics;
    usual->update += (whole - physics - usual->update) / stats->ticks;
    usual->physics += (physics - usual->physics) / stats->ticks;
}

void frame_stats_count_frame(FrameStats *stats, double painting, Timing *usual) {
    if (stats->frames < AVERAGED) stats->frames++;
    stats->last_frame = stats->this_frame;
    stats->last_frame.draw += painting;
    stats->this_frame = (Timing){0};
    usual->draw += (stats->last_frame.draw - usual->draw) / stats->frames;
}
