#include "audio/mixer.h"

#include "audio/device.h"

#include <SDL_stdinc.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BLOCK PLAYHEAD_BLOCK /* Frames that are mixed at a time. */
#define FADE_FRAMES 240      /* A change of volume takes 5 ms, so that it makes no click. */

/* A voice as it is being played. The device's thread uses it under the device's lock. */
typedef struct Channel {
    struct Channel *next;
    Voice voice;
    const Voice *update; /* During mixer_follow. */
    bool dropped, finished;
    Playhead head;
    LowPass filter;
    double cutoff; /* The filter's. It stays as it was while the filter fades out. */
    /* These follow the voice's settings gradually. `filtered` is the share that is filtered. */
    float gain[2], filtered, reverb;
} Channel;

struct Mixer {
    SoundDevice device;
    bool paused;
    bool ending_echoes;
    Channel *channels;
    Reverb reverb;
    Limiter limiter;
};

/* Panning makes the far side quieter, and leaves the near side as it is. */
static float gain_of(const Voice *voice, int side) {
    return (float)(voice->volume * SDL_min(1, side ? 1 + voice->pan : 1 - voice->pan));
}

static bool is_quiet(const Channel *channel) {
    return channel->gain[0] == 0 && channel->gain[1] == 0;
}

static float approach(float value, float goal, float step) {
    return SDL_clamp(goal, value - step, value + step);
}

static void filter_channel(Channel *channel, Frame *frames, int count) {
    bool wanted = channel->voice.low_pass < LOW_PASS_OFF;
    if (!wanted && channel->filtered == 0) {
        channel->filter = (LowPass){0};
        return;
    }
    if (wanted) channel->cutoff = channel->voice.low_pass;
    Frame low[BLOCK];
    memcpy(low, frames, (size_t)count * sizeof *low);
    low_pass_apply(&channel->filter, channel->cutoff, low, count);
    for (int i = 0; i < count; i++) {
        channel->filtered = approach(channel->filtered, wanted ? 1 : 0, 1.0F / FADE_FRAMES);
        for (int side = 0; side < 2; side++)
            frames[i].side[side] += channel->filtered * (low[i].side[side] - frames[i].side[side]);
    }
}

/* Adds the channel's next `count` frames to `sum`, and its share for the reverb to `send`. */
static void mix_channel(const Mixer *mixer, Channel *channel, Frame *sum, Frame *send, int count) {
    const Voice *voice = &channel->voice;
    bool held = mixer->paused || voice->paused || channel->dropped;
    if (channel->finished || (held && is_quiet(channel))) return;
    float goal[2] = {held ? 0 : gain_of(voice, 0), held ? 0 : gain_of(voice, 1)};
    float step = (float)SDL_max(voice->volume, 1) / FADE_FRAMES;
    if (held) {
        /* Go no further into the sound than the fade needs. */
        int fade = (int)ceilf(fmaxf(channel->gain[0], channel->gain[1]) / step);
        count = SDL_clamp(fade, 1, count);
    }
    Frame frames[BLOCK] = {0};
    const LoopPoints *loop = voice->loop ? &voice->loop_points : NULL;
    bool ended = playhead_read(&channel->head, voice->pitch, loop, frames, count) < count;
    filter_channel(channel, frames, count);
    channel->finished = ended && low_pass_is_quiet(&channel->filter);
    for (int i = 0; i < count; i++) {
        channel->reverb = approach(channel->reverb, (float)voice->reverb, 1.0F / FADE_FRAMES);
        for (int side = 0; side < 2; side++) {
            channel->gain[side] = approach(channel->gain[side], goal[side], step);
            float sample = channel->gain[side] * frames[i].side[side];
            sum[i].side[side] += sample;
            send[i].side[side] += channel->reverb * sample;
        }
    }
}

static void on_device(void *context, uint8_t *bytes, int size) {
    Mixer *mixer = context;
    int16_t *out = (int16_t *)bytes;
    for (int left = size / (2 * (int)sizeof *out); left > 0; left -= BLOCK) {
        Frame sum[BLOCK] = {0}, send[BLOCK] = {0};
        int count = SDL_min(left, BLOCK);
        for (Channel *channel = mixer->channels; channel; channel = channel->next)
            mix_channel(mixer, channel, sum, send, count);
        if (mixer->paused || mixer->ending_echoes) reverb_fade_out(&mixer->reverb, sum, count);
        if (!mixer->paused) reverb_apply(&mixer->reverb, send, sum, count);
        mixer->ending_echoes = false;
        limiter_apply(&mixer->limiter, sum, count);
        for (int i = 0; i < 2 * count; i++)
            *out++ = (int16_t)lrintf(SDL_clamp(sum[i / 2].side[i % 2], INT16_MIN, INT16_MAX));
    }
}

Mixer *mixer_open(void) {
    Mixer *mixer = calloc(1, sizeof *mixer);
    if (mixer) mixer->device = sound_device_open(on_device, mixer);
    if (mixer && mixer->device) return mixer;
    free(mixer);
    return NULL;
}

static void free_channels(Channel *channel) {
    while (channel) {
        Channel *next = channel->next;
        playhead_close(&channel->head);
        free(channel);
        channel = next;
    }
}

void mixer_close(Mixer *mixer) {
    if (!mixer) return;
    sound_device_close(mixer->device);
    free_channels(mixer->channels);
    free(mixer);
}

bool mixer_is_lost(const Mixer *mixer) {
    return sound_device_is_lost(mixer->device);
}

static Channel *make_channel(const Voice *voice, Channel *next) {
    Channel *channel = malloc(sizeof *channel);
    if (!channel) return next;
    *channel = (Channel){next, *voice, voice, .finished = voice->silent};
    playhead_open(&channel->head, voice->sound, voice->silent ? 0 : voice->position);
    channel->cutoff = voice->low_pass;
    channel->filtered = voice->low_pass < LOW_PASS_OFF ? 1 : 0;
    channel->reverb = (float)voice->reverb;
    /* A sound that starts at its beginning starts at full volume. One that starts in the middle
     * fades in, to avoid a click. */
    if (voice->position == 0 && !voice->paused) {
        for (int side = 0; side < 2; side++) channel->gain[side] = gain_of(voice, side);
    }
    return channel;
}

static Channel *find_channel(const Mixer *mixer, const Voice *voice) {
    for (Channel *channel = mixer->channels; channel; channel = channel->next) {
        const Voice *known = &channel->voice;
        if (!channel->dropped && known->key == voice->key && known->began == voice->began &&
            known->sound == voice->sound) {
            return channel;
        }
    }
    return NULL;
}

/* The whole change is made under one lock, so that the device never plays half of it. */
static void change_voices(Mixer *mixer, const Voice *voices, size_t count, bool starts_over) {
    /* Opening and closing decoders is slow, so it is done outside the device's lock. */
    Channel *all = mixer->channels, *spent = NULL;
    for (size_t i = 0; i < count; i++) {
        Channel *known = starts_over ? NULL : find_channel(mixer, &voices[i]);
        if (known) known->update = &voices[i];
        if (!known) all = make_channel(&voices[i], all);
    }
    sound_device_lock(mixer->device);
    mixer->channels = all;
    if (starts_over) mixer->ending_echoes = true;
    for (Channel **link = &mixer->channels, *channel; (channel = *link);) {
        channel->dropped = !channel->update;
        if (channel->update) channel->voice = *channel->update;
        channel->update = NULL;
        if (starts_over && channel->dropped) channel->voice.reverb = channel->reverb = 0;
        if (channel->dropped && (channel->finished || is_quiet(channel))) {
            *link = channel->next;
            channel->next = spent;
            spent = channel;
        } else {
            link = &channel->next;
        }
    }
    sound_device_unlock(mixer->device);
    free_channels(spent);
}

void mixer_follow(Mixer *mixer, const Voice *voices, size_t count) {
    change_voices(mixer, voices, count, false);
}

void mixer_start_over(Mixer *mixer, const Voice *voices, size_t count) {
    change_voices(mixer, voices, count, true);
}

void mixer_pause(Mixer *mixer, bool paused) {
    sound_device_lock(mixer->device);
    mixer->paused = paused;
    sound_device_unlock(mixer->device);
}
