/* The frames of an MP3 file, and the length of the sound that they hold.
 *
 * Two libraries decode MP3: see CMakeLists.txt. A game can see a sound's length, so neither of them
 * is asked for it. Both are given only the frames that are found here. */
#pragma once

#include "audio/codec.h"

/* Every sample rate that an MP3 can have divides this. */
#define MP3_TICKS_PER_SECOND 14112000

typedef struct Mp3Frame {
    const unsigned char *bytes;
    size_t size;
    int rate, channels, samples; /* Of each channel. */
    bool free_format;            /* Its header does not give its size. */
} Mp3Frame;

/* Set `file`, and leave the rest zero. */
typedef struct Mp3Reader {
    const Bytes *file;
    size_t at;
    size_t free_format_size; /* Without padding; 0 until such a frame is met. */
} Mp3Reader;

/* Reads the frame at `reader->at`, and steps past it. False if no whole frame is there. */
bool mp3_next_frame(Mp3Reader *reader, Mp3Frame *frame);

static inline int64_t mp3_frame_ticks(const Mp3Frame *frame) {
    return (int64_t)frame->samples * (MP3_TICKS_PER_SECOND / frame->rate);
}

/* The silence that the encoder says it has added, in samples from the first frame of sound. The
 * padding is at the very end, unless more files have been joined on. */
typedef struct Mp3Silence {
    int64_t delay;
    int64_t padding_start, padding_end;
} Mp3Silence;

/* Starts on a file that has passed mp3_measure, at its first frame of sound. The format has no
 * length. */
Mp3Reader mp3_start(const Bytes *file, SoundFormat *format, Mp3Silence *silence);

/* A Codec's `measure`. It cuts tags, junk and broken frames out of the file. */
bool mp3_measure(Bytes *file, SoundFormat *format, Error *error);
