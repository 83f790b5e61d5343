#include "audio/playhead.h"

#include "core/assert.h"

#include <SDL_stdinc.h>
#include <math.h>
#include <speex/speex_resampler.h>
#include <string.h>

/* The resampler's work grows with the speed, so very fast sounds get its shortest filter. */
#define QUALITY 3
#define FASTEST_AT_FULL_QUALITY (4 * MIX_RATE)

void playhead_open(Playhead *head, Sound *sound, double position) {
    *head = (Playhead){.next = PLAYHEAD_HISTORY, .end = PLAYHEAD_HISTORY, .rate = MIX_RATE};
    stream_open(&head->stream, sound);
    if (position > 0) stream_seek(&head->stream, (int64_t)(position * sound->format.rate));
}

void playhead_close(Playhead *head) {
    if (head->resampler) speex_resampler_destroy(head->resampler);
    stream_close(&head->stream);
}

static size_t channels_of(const Playhead *head) {
    return (size_t)head->stream.sound->format.channels;
}

static size_t decode(Stream *stream, const LoopPoints *loop, int16_t *samples) {
    if (!loop) return stream_read(stream, samples, PLAYHEAD_BLOCK);
    int rate = stream->sound->format.rate;
    int64_t end = llround(loop->end * rate);
    int64_t wanted = SDL_clamp(end - stream->frame, 0, PLAYHEAD_BLOCK);
    size_t count = stream_read(stream, samples, (size_t)wanted);
    if (count > 0) return count;
    stream_seek(stream, llround(loop->start * rate));
    wanted = SDL_clamp(end - stream->frame, 0, PLAYHEAD_BLOCK);
    return stream_read(stream, samples, (size_t)wanted);
}

/* Replaces the frames that have been played. False at the end of the sound. */
static bool refill(Playhead *head, const LoopPoints *loop) {
    int16_t decoded[2 * PLAYHEAD_BLOCK] = {0};
    size_t count = head->ended ? 0 : decode(&head->stream, loop, decoded);
    if (count == 0) {
        /* The resampler looks ahead, so it needs silence to push the last frames out. */
        size_t needed =
            head->resampler ? (size_t)speex_resampler_get_input_latency(head->resampler) : 0;
        head->ended = true;
        if (head->padding >= needed) return false;
        count = SDL_min(needed - head->padding, PLAYHEAD_BLOCK);
        head->padding += count;
    }
    size_t channels = channels_of(head), kept = PLAYHEAD_HISTORY * channels;
    memmove(head->samples, head->samples + head->end * channels - kept, kept * sizeof(float));
    for (size_t i = 0; i < count * channels; i++) head->samples[kept + i] = decoded[i];
    head->next = PLAYHEAD_HISTORY;
    head->end = PLAYHEAD_HISTORY + count;
    return true;
}

/* Like playhead_read, but gives as many channels as the sound has. */
static size_t pull(Playhead *head, const LoopPoints *loop, float *samples, size_t count) {
    size_t channels = channels_of(head), done = 0;
    while (done < count && (head->next < head->end || refill(head, loop))) {
        const float *from = head->samples + head->next * channels;
        float *to = samples + done * channels;
        spx_uint32_t taken = (spx_uint32_t)(head->end - head->next);
        spx_uint32_t given = (spx_uint32_t)(count - done);
        if (!head->resampler) {
            taken = given = SDL_min(taken, given);
            memcpy(to, from, given * channels * sizeof *to);
        } else if (speex_resampler_process_interleaved_float(head->resampler, from, &taken, to,
                                                             &given) != RESAMPLER_ERR_SUCCESS) {
            break;
        }
        head->next += taken;
        done += given;
    }
    return done;
}

/* False if there is no memory for it. */
static bool set_rate(Playhead *head, uint32_t rate, const LoopPoints *loop) {
    int quality = rate > FASTEST_AT_FULL_QUALITY ? SPEEX_RESAMPLER_QUALITY_MIN : QUALITY;
    if (!head->resampler) {
        head->resampler =
            speex_resampler_init((spx_uint32_t)channels_of(head), head->started ? MIX_RATE : rate,
                                 MIX_RATE, quality, NULL);
        if (!head->resampler) return false;
        speex_resampler_skip_zeros(head->resampler);
        if (head->started) {
            /* A resampler that took over knowing nothing of the last frames would click. */
            float discarded[2 * PLAYHEAD_HISTORY];
            head->next -= PLAYHEAD_HISTORY;
            pull(head, loop, discarded, PLAYHEAD_HISTORY);
        }
    }
    head->rate = rate;
    return speex_resampler_set_quality(head->resampler, quality) == RESAMPLER_ERR_SUCCESS &&
           speex_resampler_set_rate(head->resampler, rate, MIX_RATE) == RESAMPLER_ERR_SUCCESS;
}

int playhead_read(Playhead *head, double pitch, const LoopPoints *loop, Frame *frames, int count) {
    ASSERT(count <= PLAYHEAD_BLOCK);
    uint32_t rate = (uint32_t)lround(pitch * head->stream.sound->format.rate);
    if (rate != head->rate && !set_rate(head, rate, loop)) return 0;
    head->started = true;
    float samples[2 * PLAYHEAD_BLOCK] = {0};
    size_t channels = channels_of(head), done = pull(head, loop, samples, (size_t)count);
    for (size_t i = 0; i < done; i++)
        frames[i] = (Frame){{samples[i * channels], samples[i * channels + channels - 1]}};
    return (int)done;
}
