#include "app/meter.h"

#define AVERAGED 60

void meter_count_tick(Meter *meter, double whole, double physics, Timing *usual) {
    if (meter->ticks < AVERAGED) meter->ticks++;
    meter->this_frame.update += whole - physics;
    meter->this_frame.physics += physics;
    usual->update += (whole - physics - usual->update) / meter->ticks;
    usual->physics += (physics - usual->physics) / meter->ticks;
}

void meter_count_frame(Meter *meter, double painting, Timing *usual) {
    if (meter->frames < AVERAGED) meter->frames++;
    meter->last_frame = meter->this_frame;
    meter->last_frame.draw += painting;
    meter->this_frame = (Timing){0};
    usual->draw += (meter->last_frame.draw - usual->draw) / meter->frames;
}
