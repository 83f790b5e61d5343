/* The mixer's signal processing: a low-pass filter, a reverb and a limiter.
 *
 * All of them work on stereo frames at MIX_RATE, in which full scale is that of a 16-bit sample.
 * Each is ready to use when zeroed, and none allocates or fails. Only src/audio uses them. */
#pragma once

#include <stdbool.h>

#define MIX_RATE 48000

typedef struct Frame {
    float side[2]; /* Left and right. */
} Frame;

/* A Butterworth filter of 12 dB per octave. It is in state-variable form, which makes no click when
 * its cutoff moves. */
typedef struct LowPass {
    float band[2], low[2];
} LowPass;

/* Filters `frames` in place. `cutoff` is in hertz, and below half of MIX_RATE. */
void low_pass_apply(LowPass *filter, double cutoff, Frame *frames, int count);

/* Whether the filter has stopped ringing. */
bool low_pass_is_quiet(const LowPass *filter);

enum { REVERB_LINES = 8, REVERB_LONGEST_DELAY = 4096 };

/* A hall, made as a feedback delay network. Its echoes fall by 60 dB in about 1.5 seconds. */
typedef struct Reverb {
    float lines[REVERB_LINES][REVERB_LONGEST_DELAY];
    float damped[REVERB_LINES];
    unsigned at;
    int frames_left; /* Until the echoes of the last input have died. At 0 it does no work. */
} Reverb;

/* Adds the echoes of `input`, and of earlier input, to `output`. */
void reverb_apply(Reverb *reverb, const Frame *input, Frame *output, int count);

/* Like reverb_apply with no input, but fades the echoes out over `count` frames and forgets them.
 */
void reverb_fade_out(Reverb *reverb, Frame *output, int count);

enum { LIMITER_DELAY = 96 }; /* How many frames it looks ahead: 2 ms. */

/* Turns the volume down just before a peak that would clip, and slowly back up after it. Sound that
 * stays within full scale is only delayed. */
typedef struct Limiter {
    Frame delayed[LIMITER_DELAY];
    int at;
    /* Frames are divided by 1 + excess, which climbs to `goal` by `slope` in each frame. */
    double excess, goal, slope;
    int hold; /* Frames until the volume may rise again. */
} Limiter;

void limiter_apply(Limiter *limiter, Frame *frames, int count);
