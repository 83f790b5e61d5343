/* Turns the real time between frames into a number of fixed ticks. Zero is a fresh pacer. */
#pragma once

/* The most time that one frame contributes, in seconds, so that a stall never causes a leap. */
#define LONGEST_FRAME 0.1

typedef struct Pacer {
    double owed; /* The part of a tick that has passed and is not yet run, from 0 to 1. */
} Pacer;

/* How many ticks to run for `seconds` more of real time. */
int pacer_advance(Pacer *pacer, double seconds, double tick_rate);
