/* The accumulator of a fixed time step: turns the real time between frames into a whole number of
 * ticks. A zeroed Pacer is ready to use. */
#pragma once

/* The most seconds that one frame can count for, so that the game does not leap after a stall. */
#define LONGEST_FRAME 0.1

typedef struct Pacer {
    double owed; /* The fraction of a tick that has passed but has not been run, from 0 to 1. */

    /* Frames a second, or 0 if they do not follow a display. If that is within 0.5% of the tick
     * rate, or of a multiple or a fraction of it, the game's speed is matched to it, so that ticks
     * fall evenly among the frames. */
    double display_rate;
} Pacer;

/* Returns how many ticks to run now that `seconds` more of real time have passed. */
int pacer_advance(Pacer *pacer, double seconds, double tick_rate);
