#include "audio/effects.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#define PI 3.14159265358979323846

/* Far too quiet to hear. Feedback is cut off below it, since denormal numbers are slow. */
#define NEGLIGIBLE 1e-6F

static float flushed(float sample) {
    return fabsf(sample) < NEGLIGIBLE ? 0 : sample;
}

void low_pass_apply(LowPass *filter, double cutoff, Frame *frames, int count) {
    float slope = (float)tan(PI * cutoff / MIX_RATE);
    float scale = 1 / (1 + slope * (slope + sqrtf(2)));
    for (int i = 0; i < count; i++) {
        for (int side = 0; side < 2; side++) {
            float input = frames[i].side[side];
            float band = scale * (filter->band[side] + slope * (input - filter->low[side]));
            float low = filter->low[side] + slope * band;
            filter->band[side] = flushed(2 * band - filter->band[side]);
            filter->low[side] = flushed(2 * low - filter->low[side]);
            frames[i].side[side] = low;
        }
    }
}

bool low_pass_is_quiet(const LowPass *filter) {
    float stored = 0;
    for (int side = 0; side < 2; side++)
        stored += fabsf(filter->band[side]) + fabsf(filter->low[side]);
    return stored < 0.1F;
}

/* In frames. They are primes, so that echoes seldom coincide. */
static const unsigned reverb_delays[REVERB_LINES] = {1153, 1427, 1693, 2011,
                                                     2347, 2741, 3181, 3659};
#define REVERB_FEEDBACK 0.8F   /* What is left of an echo after one trip through a line. */
#define REVERB_BRIGHTNESS 0.6F /* Below 1, treble dies sooner than bass, as it does in air. */
#define REVERB_LEVEL 0.35F
#define REVERB_TAIL_FRAMES (5 * MIX_RATE)

/* Spreads each line's echo over all the lines, keeping their total energy: a Hadamard transform. */
static void scatter(float echoes[REVERB_LINES]) {
    for (int span = 1; span < REVERB_LINES; span *= 2) {
        for (int i = 0; i < REVERB_LINES; i++) {
            if (i & span) continue;
            float a = echoes[i], b = echoes[i + span];
            echoes[i] = (a + b) * sqrtf(0.5F);
            echoes[i + span] = (a - b) * sqrtf(0.5F);
        }
    }
}

/* Even lines belong to the left side, and odd lines to the right. */
static void reverb_step(Reverb *reverb, Frame input, float level, Frame *output) {
    float echoes[REVERB_LINES];
    for (int i = 0; i < REVERB_LINES; i++) {
        float echo = reverb->lines[i][(reverb->at - reverb_delays[i]) % REVERB_LONGEST_DELAY];
        output->side[i % 2] += level * echo;
        float *damped = &reverb->damped[i];
        echoes[i] = *damped = flushed(*damped + REVERB_BRIGHTNESS * (echo - *damped));
    }
    scatter(echoes);
    for (int i = 0; i < REVERB_LINES; i++) {
        reverb->lines[i][reverb->at % REVERB_LONGEST_DELAY] =
            input.side[i % 2] + REVERB_FEEDBACK * echoes[i];
    }
    reverb->at++;
}

void reverb_apply(Reverb *reverb, const Frame *input, Frame *output, int count) {
    for (int i = 0; i < count; i++) {
        if (input[i].side[0] != 0 || input[i].side[1] != 0)
            reverb->frames_left = REVERB_TAIL_FRAMES;
        if (reverb->frames_left == 0) continue;
        reverb->frames_left--;
        reverb_step(reverb, input[i], REVERB_LEVEL, &output[i]);
    }
}

void reverb_fade_out(Reverb *reverb, Frame *output, int count) {
    if (reverb->frames_left == 0) return;
    for (int i = 0; i < count; i++)
        reverb_step(reverb, (Frame){0}, REVERB_LEVEL * (float)(count - i) / (float)count,
                    &output[i]);
    memset(reverb, 0, sizeof *reverb);
}

/* Longer than half a cycle of the lowest note, so that the volume does not follow the wave. */
#define LIMITER_HOLD_FRAMES (MIX_RATE / 40)
#define LIMITER_RELEASE (1 - 1 / (0.15 * MIX_RATE)) /* For each frame: about 58 dB a second. */
/* More than the volume can rise while a frame waits in the delay. */
#define LIMITER_MARGIN 1.02

void limiter_apply(Limiter *limiter, Frame *frames, int count) {
    for (int i = 0; i < count; i++) {
        double peak = (double)fmaxf(fabsf(frames[i].side[0]), fabsf(frames[i].side[1])) / INT16_MAX;
        if (peak - 1 > limiter->goal) {
            limiter->goal = peak - 1;
            limiter->slope =
                fmax(limiter->slope, (limiter->goal - limiter->excess) / LIMITER_DELAY);
        }
        if (peak * LIMITER_MARGIN > 1 + limiter->goal) limiter->hold = LIMITER_HOLD_FRAMES;
        if (limiter->hold > 0) {
            limiter->hold--;
        } else {
            limiter->goal = fmax((1 + limiter->goal) * LIMITER_RELEASE - 1, 0);
        }
        limiter->excess = fmin(limiter->excess + limiter->slope, limiter->goal);
        if (limiter->excess == limiter->goal) limiter->slope = 0;

        Frame oldest = limiter->delayed[limiter->at];
        limiter->delayed[limiter->at] = frames[i];
        limiter->at = (limiter->at + 1) % LIMITER_DELAY;
        for (int side = 0; side < 2; side++)
            frames[i].side[side] = (float)(oldest.side[side] / (1 + limiter->excess));
    }
}
