#include "sim/pacer.h"

#include <math.h>
#include <stdbool.h>

/* The most by which the game's speed may differ from real time in order to stay in step. */
#define MOST_SLIP 0.005

/* How near two rates must be to count as in step. It is wide because systems round a display's rate
 * to a whole number, often downwards. A display that is really that far off simply slips. */
#define NEAR 0.04

static bool is_nearly_in_step(double display_rate, double tick_rate) {
    if (display_rate <= 0 || tick_rate <= 0) return false;
    double ratio = fmax(display_rate, tick_rate) / fmin(display_rate, tick_rate);
    return fabs(ratio / round(ratio) - 1) < NEAR;
}

/* When frames come just as ticks fall due, a little jitter decides whether a frame gets none or
 * two. So this works as a phase-locked loop: it gently moves the ticks to halfway between frames.
 */
static double keep_in_step(double owed, double ticks_per_frame, int ticks) {
    double middle = fmin(ticks_per_frame, 1) / 2, most = MOST_SLIP * ticks;
    return owed + fmin(fmax(middle - owed, -most), most);
}

int pacer_advance(Pacer *pacer, double seconds, double tick_rate) {
    double owed = pacer->owed + fmin(seconds, LONGEST_FRAME) * tick_rate;
    int ticks = (int)owed;
    pacer->owed = owed - ticks;
    if (is_nearly_in_step(pacer->display_rate, tick_rate))
        pacer->owed = keep_in_step(pacer->owed, tick_rate / pacer->display_rate, ticks);
    return ticks;
}
