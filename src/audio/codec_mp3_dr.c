/* MP3, through the frame decoder of dr_mp3. */
#include "audio/codec_mp3_frames.h"

#include <dr_mp3.h>
#include <stdlib.h>
#include <string.h>

typedef struct Decoder {
    drmp3dec state;
    Mp3Reader start, reader;
    SoundFormat format;
    Mp3Silence silence;
    int64_t position; /* Of the next sample to give, counting the encoder's silence. */

    /* The frame that was decoded last, and the ticks at which it starts and ends. */
    Mp3Frame frame;
    int64_t frame_start, frame_end;
    int16_t samples[DRMP3_MAX_SAMPLES_PER_FRAME];
} Decoder;

static int64_t ticks_of(const Decoder *decoder, int64_t position) {
    return position * (MP3_TICKS_PER_SECOND / decoder->format.rate);
}

/* A frame that cannot be decoded is silence, so that what follows keeps its place. */
static bool decode_frame(Decoder *decoder) {
    Mp3Frame *frame = &decoder->frame;
    size_t left = decoder->reader.file->size - decoder->reader.at;
    if (!mp3_next_frame(&decoder->reader, frame)) return false;
    decoder->frame_start = decoder->frame_end;
    decoder->frame_end += mp3_frame_ticks(frame);
    drmp3dec_frame_info info;
    int size = (int)(frame->free_format ? left : frame->size);
    if (!drmp3dec_decode_frame(&decoder->state, frame->bytes, size, decoder->samples, &info))
        memset(decoder->samples, 0, sizeof decoder->samples);
    return true;
}

/* Moves `reader` past each frame that ends by both limits. Returns the ticks that they take. */
static int64_t skip_frames(Mp3Reader *reader, int64_t most_ticks, size_t furthest) {
    int64_t ticks = 0;
    Mp3Frame frame;
    for (Mp3Reader past = *reader; mp3_next_frame(&past, &frame); *reader = past) {
        if (ticks + mp3_frame_ticks(&frame) > most_ticks || past.at > furthest) break;
        ticks += mp3_frame_ticks(&frame);
    }
    return ticks;
}

/* A frame borrows bytes from those before it and overlaps their sound, so decoding starts early. */
static void seek_mp3(void *data, int64_t position) {
    enum { RUN_UP_BYTES = 4096 };
    Decoder *decoder = data;
    const Mp3Silence *silence = &decoder->silence;
    decoder->position = position + silence->delay;
    if (decoder->position > silence->padding_start)
        decoder->position += silence->padding_end - silence->padding_start;
    Mp3Reader wanted = decoder->reader = decoder->start;
    skip_frames(&wanted, ticks_of(decoder, decoder->position), SIZE_MAX);
    size_t run_up = wanted.at > RUN_UP_BYTES ? wanted.at - RUN_UP_BYTES : 0;
    decoder->frame_end = skip_frames(&decoder->reader, INT64_MAX, run_up);
    drmp3dec_init(&decoder->state);
}

static void *open_mp3(Cursor *cursor) {
    Decoder *decoder = calloc(1, sizeof *decoder);
    if (!decoder) return NULL;
    decoder->start = mp3_start(cursor->file, &decoder->format, &decoder->silence);
    seek_mp3(decoder, 0);
    return decoder;
}

/* Frames in another format than the first, as where files were joined, are converted to it. */
static size_t read_mp3(void *data, int16_t *samples, size_t size) {
    Decoder *decoder = data;
    const Mp3Frame *frame = &decoder->frame;
    int channels = decoder->format.channels;
    memset(samples, 0, size);
    for (int16_t *end = samples + size / sizeof *samples; samples < end; samples += channels) {
        if (decoder->position == decoder->silence.padding_start)
            decoder->position = decoder->silence.padding_end;
        int64_t tick = ticks_of(decoder, decoder->position++);
        while (tick >= decoder->frame_end) {
            if (!decode_frame(decoder)) return size;
        }
        ptrdiff_t index = (int)(tick - decoder->frame_start) / (MP3_TICKS_PER_SECOND / frame->rate);
        int left = decoder->samples[index * frame->channels];
        int right = decoder->samples[(index + 1) * frame->channels - 1];
        samples[channels - 1] = (int16_t)right;
        samples[0] = (int16_t)(channels == 2 ? left : (left + right) / 2);
    }
    return size;
}

const Codec mp3_codec = {mp3_measure, open_mp3, read_mp3, seek_mp3, free};
