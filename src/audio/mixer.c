#include "audio/mixer.h"

#include "os/process.h"

#include <SDL.h>
#include <stdlib.h>
#include <string.h>

#define RATE 48000
#define BLOCK 512          /* Frames that are mixed, or decoded, at a time. */
#define FADE_SECONDS 0.005 /* A change of volume takes this long, so that it makes no click. */

/* A voice as it is being played. The device's thread uses it under the device's lock. */
typedef struct Channel {
    struct Channel *next;
    Voice voice;
    const Voice *update; /* During mixer_follow. */
    bool dropped, finished;
    Stream stream;
    int16_t decoded[BLOCK * 2];
    size_t decoded_count, decoded_next; /* In frames. */
    float frames[4][2]; /* The position is `phase` of the way from frames[1] to frames[2]. */
    double phase;
    int overrun; /* How many frames of silence it has read past the end. */
    float gain[2];
} Channel;

struct Mixer {
    SDL_AudioDeviceID device;
    int rate;
    bool paused;
    Channel *channels;
};

static bool decode_more(Channel *channel) {
    channel->decoded_next = 0;
    channel->decoded_count = stream_read(&channel->stream, channel->decoded, BLOCK);
    return channel->decoded_count > 0;
}

static void step(Channel *channel) {
    memmove(channel->frames[0], channel->frames[1], 3 * sizeof channel->frames[0]);
    float *newest = channel->frames[3];
    bool more = channel->decoded_next < channel->decoded_count || decode_more(channel);
    if (!more && channel->voice.loop && channel->overrun == 0) {
        stream_seek(&channel->stream, 0);
        more = decode_more(channel);
    }
    if (!more) {
        newest[0] = newest[1] = 0;
        channel->finished = ++channel->overrun >= 3;
        return;
    }
    size_t channels = (size_t)channel->voice.sound->format.channels;
    const int16_t *frame = channel->decoded + channels * channel->decoded_next++;
    newest[0] = frame[0];
    newest[1] = frame[channels - 1];
}

/* Resamples with a Catmull-Rom spline, which leaves the samples unchanged if the rates are equal.
 */
static float interpolate(const Channel *channel, int side) {
    float a = channel->frames[0][side], b = channel->frames[1][side];
    float c = channel->frames[2][side], d = channel->frames[3][side], t = (float)channel->phase;
    return b + t / 2 * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
}

/* Panning makes the far side quieter, and leaves the near side as it is. */
static float gain_of(const Voice *voice, int side) {
    return (float)(voice->volume * SDL_min(1, side ? 1 + voice->pan : 1 - voice->pan));
}

static bool is_quiet(const Channel *channel) {
    return channel->gain[0] == 0 && channel->gain[1] == 0;
}

static void mix_channel(const Mixer *mixer, Channel *channel, float (*sum)[2], int count) {
    const Voice *voice = &channel->voice;
    bool held = mixer->paused || voice->paused || channel->dropped;
    float goal[2] = {held ? 0 : gain_of(voice, 0), held ? 0 : gain_of(voice, 1)};
    float most = (float)(SDL_max(voice->volume, 1) / (FADE_SECONDS * mixer->rate));
    double pace = voice->pitch * voice->sound->format.rate / mixer->rate;
    for (int i = 0; i < count && !channel->finished && !(held && is_quiet(channel)); i++) {
        for (int side = 0; side < 2; side++) {
            float *gain = &channel->gain[side];
            *gain = SDL_clamp(goal[side], *gain - most, *gain + most);
            sum[i][side] += *gain * interpolate(channel, side);
        }
        channel->phase += pace;
        while (channel->phase >= 1 && !channel->finished) {
            channel->phase -= 1;
            step(channel);
        }
    }
}

static void on_device(void *context, Uint8 *bytes, int size) {
    const Mixer *mixer = context;
    int16_t *out = (int16_t *)bytes;
    for (int left = size / (2 * (int)sizeof *out); left > 0; left -= BLOCK) {
        float sum[BLOCK][2] = {{0}};
        int count = SDL_min(left, BLOCK);
        for (Channel *channel = mixer->channels; channel; channel = channel->next)
            mix_channel(mixer, channel, sum, count);
        for (int i = 0; i < 2 * count; i++)
            *out++ = (int16_t)lrintf(SDL_clamp(sum[i / 2][i % 2], INT16_MIN, INT16_MAX));
    }
}

static void open_device(void *context) {
    Mixer *mixer = context;
    SDL_AudioSpec wanted = {
        RATE, AUDIO_S16SYS, 2, .samples = BLOCK, .callback = on_device, .userdata = mixer};
    SDL_AudioSpec given = wanted;
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0) return;
    mixer->device = SDL_OpenAudioDevice(NULL, 0, &wanted, &given, SDL_AUDIO_ALLOW_FREQUENCY_CHANGE);
    mixer->rate = given.freq;
    if (!mixer->device) SDL_QuitSubSystem(SDL_INIT_AUDIO);
}

Mixer *mixer_open(void) {
    Mixer *mixer = calloc(1, sizeof *mixer);
    if (!mixer) return NULL;
    /* Where there is no device, ALSA fills standard error with its complaints. */
    process_call_silently(open_device, mixer);
    if (!mixer->device) {
        free(mixer);
        return NULL;
    }
    SDL_PauseAudioDevice(mixer->device, false);
    return mixer;
}

static void free_channels(Channel *channel) {
    while (channel) {
        Channel *next = channel->next;
        stream_close(&channel->stream);
        free(channel);
        channel = next;
    }
}

void mixer_close(Mixer *mixer) {
    if (!mixer) return;
    SDL_CloseAudioDevice(mixer->device);
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
    free_channels(mixer->channels);
    free(mixer);
}

static Channel *make_channel(const Voice *voice, Channel *next) {
    Channel *channel = malloc(sizeof *channel);
    if (!channel) return next;
    *channel = (Channel){next, *voice, voice, .finished = voice->silent};
    stream_open(&channel->stream, voice->sound);
    if (voice->silent) return channel;
    /* A sound that starts at its beginning starts at full volume. One that starts in the middle
     * fades in, to avoid a click. */
    if (voice->position > 0) {
        stream_seek(&channel->stream, (int64_t)(voice->position * voice->sound->format.rate));
    } else if (!voice->paused) {
        for (int side = 0; side < 2; side++) channel->gain[side] = gain_of(voice, side);
    }
    for (int i = 0; i < 3; i++) step(channel);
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

void mixer_follow(Mixer *mixer, const Voice *voices, size_t count) {
    /* Opening and closing decoders is slow, so it is done outside the device's lock. */
    Channel *all = mixer->channels, *spent = NULL;
    for (size_t i = 0; i < count; i++) {
        Channel *known = find_channel(mixer, &voices[i]);
        if (known) known->update = &voices[i];
        if (!known) all = make_channel(&voices[i], all);
    }
    SDL_LockAudioDevice(mixer->device);
    mixer->channels = all;
    for (Channel **link = &mixer->channels, *channel; (channel = *link);) {
        channel->dropped = !channel->update;
        if (channel->update) channel->voice = *channel->update;
        channel->update = NULL;
        if (channel->dropped && (channel->finished || is_quiet(channel))) {
            *link = channel->next;
            channel->next = spent;
            spent = channel;
        } else {
            link = &channel->next;
        }
    }
    SDL_UnlockAudioDevice(mixer->device);
    free_channels(spent);
}

void mixer_pause(Mixer *mixer, bool paused) {
    SDL_LockAudioDevice(mixer->device);
    mixer->paused = paused;
    SDL_UnlockAudioDevice(mixer->device);
}
