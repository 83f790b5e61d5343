#include "audio/codec_mp3_frames.h"

#include "core/bytes.h"

#include <string.h>

enum { HEADER = 4, LARGEST_FRAME = 3456 };

/* The bits of a header that stay the same through a stream: sync, version, layer and rate. */
#define STREAM_BITS 0xfffe0c00U
#define BITRATE_BITS 0xf000U

/* The header at `at`, or 0 past the end of the file. */
static uint32_t header_at(const Bytes *file, size_t at) {
    return at + HEADER <= file->size ? big_endian((const unsigned char *)file->data + at, HEADER)
                                     : 0;
}

static bool is_mpeg_1(uint32_t header) {
    return (header >> 19 & 3) == 3;
}

/* 4 is no layer. */
static int layer_of(uint32_t header) {
    return 4 - (int)(header >> 17 & 3);
}

static bool is_header(uint32_t header) {
    return header >> 21 == 0x7ff && (header >> 19 & 3) != 1 && layer_of(header) != 4 &&
           (header & BITRATE_BITS) != BITRATE_BITS && (header >> 10 & 3) != 3;
}

static int bits_per_second(uint32_t header) {
    static const uint16_t kilobits[2][3][15] = {
        {{0, 32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256},
         {0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},
         {0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160}},
        {{0, 32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448},
         {0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384},
         {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}}};
    return 1000 * kilobits[is_mpeg_1(header)][layer_of(header) - 1][header >> 12 & 15];
}

/* The size of a free-format frame shows only in where the next one starts. 0 if none does. */
static size_t find_free_format_size(const Mp3Reader *reader, uint32_t header, size_t padding) {
    enum { SMALLEST_FRAME = 24 };
    for (size_t size = SMALLEST_FRAME; size <= LARGEST_FRAME; size++) {
        uint32_t next = header_at(reader->file, reader->at + size);
        if (((next ^ header) & (STREAM_BITS | BITRATE_BITS)) == 0) return size - padding;
    }
    return 0;
}

bool mp3_next_frame(Mp3Reader *reader, Mp3Frame *frame) {
    static const int rates[] = {44100, 48000, 32000}, halvings_by_version[] = {2, 0, 1, 0};
    uint32_t header = header_at(reader->file, reader->at);
    if (!is_header(header)) return false;
    int layer = layer_of(header);
    *frame = (Mp3Frame){(const unsigned char *)reader->file->data + reader->at,
                        .rate = rates[header >> 10 & 3] >> halvings_by_version[header >> 19 & 3],
                        .channels = (header >> 6 & 3) == 3 ? 1 : 2,
                        .samples = layer == 1                        ? 384
                                   : layer == 2 || is_mpeg_1(header) ? 1152
                                                                     : 576,
                        .free_format = !(header & BITRATE_BITS)};
    size_t slot = layer == 1 ? 4 : 1, padding = (header >> 9 & 1) * slot;
    size_t size =
        (size_t)(frame->samples / 8 * bits_per_second(header) / frame->rate) / slot * slot;
    if (frame->free_format) {
        if (!reader->free_format_size)
            reader->free_format_size = find_free_format_size(reader, header, padding);
        size = reader->free_format_size;
    }
    frame->size = size + padding;
    if (size == 0 || frame->size > reader->file->size - reader->at) return false;
    reader->at += frame->size;
    return true;
}

/* The size of the ID3 or APE tag at `at`, or 0. A picture in one can look like frames. */
static uint64_t tag_size(const Bytes *file, size_t at) {
    enum { ID3_V1 = 128, ID3_HEADER = 10, APE_HEADER = 32, APE_IS_HEADER = 0x20 };
    const unsigned char *bytes = (const unsigned char *)file->data + at;
    size_t left = file->size - at;
    if (left >= ID3_V1 && memcmp(bytes, "TAG", 3) == 0) return ID3_V1;
    if (left >= APE_HEADER && memcmp(bytes, "APETAGEX", 8) == 0)
        return APE_HEADER +
               (bytes[23] & APE_IS_HEADER ? (uint64_t)little_endian(bytes + 12, 4) : 0);
    if (left < ID3_HEADER || memcmp(bytes, "ID3", 3) != 0 || big_endian(bytes + 6, 4) & 0x80808080)
        return 0;
    uint64_t size = 0;
    for (int i = 6; i < ID3_HEADER; i++) size = size << 7 | bytes[i];
    return ID3_HEADER + size;
}

static bool is_same_stream(uint32_t header, uint32_t other) {
    return is_header(other) && ((header ^ other) & STREAM_BITS) == 0;
}

/* Other bytes can look like a header by chance. So a frame counts only if it carries on the stream
 * from the frame just before it, or if the one just after it does. */
static void keep_only_frames(Bytes *file) {
    Mp3Reader reader = {.file = file};
    size_t kept = 0;
    uint32_t before = 0;
    while (reader.at < file->size) {
        Mp3Reader past = reader;
        Mp3Frame frame;
        uint32_t header = header_at(file, reader.at);
        if (mp3_next_frame(&past, &frame) &&
            (is_same_stream(header, before) || is_same_stream(header, header_at(file, past.at)))) {
            memmove(file->data + kept, frame.bytes, frame.size);
            kept += frame.size;
            reader = past;
            before = header;
            continue;
        }
        uint64_t tag = tag_size(file, reader.at);
        reader.at += tag && tag <= file->size - reader.at ? (size_t)tag : 1;
        before = 0;
    }
    file->size = kept;
    file->data[kept] = 0;
}

/* What an encoder may write in place of a first frame of sound: a Xing header, with LAME's
 * extension. Each field is 0 if it is not given. */
typedef struct Xing {
    uint32_t frames, delay, padding;
} Xing;

enum { HAS_FRAMES = 1, HAS_SIZE = 2, HAS_INDEX = 4, HAS_QUALITY = 8 };

static bool read_xing(const Mp3Frame *frame, Xing *xing) {
    enum { INDEX = 100, SILENCE_AT = 21, EXTENSION = 24 };
    *xing = (Xing){0};
    uint32_t header = big_endian(frame->bytes, HEADER);
    bool stereo = frame->channels == 2;
    size_t at = HEADER + (is_mpeg_1(header) ? stereo ? 32 : 17 : stereo ? 17 : 9);
    const unsigned char *bytes = frame->bytes;
    if (layer_of(header) != 3 || at + 12 > frame->size ||
        (memcmp(bytes + at, "Xing", 4) != 0 && memcmp(bytes + at, "Info", 4) != 0)) {
        return false;
    }
    unsigned flags = bytes[at + 7];
    at += 8;
    if (flags & HAS_FRAMES) xing->frames = big_endian(bytes + at, 4);
    at += (flags & HAS_FRAMES ? 4 : 0) + (flags & HAS_SIZE ? 4 : 0) +
          (flags & HAS_INDEX ? INDEX : 0) + (flags & HAS_QUALITY ? 4 : 0);
    if (at + EXTENSION > frame->size || bytes[at] == 0) return true;
    uint32_t silence = big_endian(bytes + at + SILENCE_AT, 3);
    xing->delay = silence >> 12;
    xing->padding = silence & 0xfff;
    return true;
}

Mp3Reader mp3_start(const Bytes *file, SoundFormat *format, Mp3Silence *silence) {
    enum { DECODER_DELAY = 529 };
    Mp3Reader reader = {.file = file};
    Mp3Frame first;
    Xing xing;
    *silence = (Mp3Silence){0};
    *format = (SoundFormat){0};
    if (!mp3_next_frame(&reader, &first)) return reader;
    *format = (SoundFormat){first.rate, first.channels, 0};
    if (!read_xing(&first, &xing)) reader.at = 0;
    if (xing.frames == 0) return reader;
    int64_t end = (int64_t)xing.frames * first.samples;
    int64_t padding = xing.padding > DECODER_DELAY ? xing.padding - DECODER_DELAY : 0;
    *silence = (Mp3Silence){xing.delay + DECODER_DELAY, end - padding, end};
    return reader;
}

/* Nothing marks the end of an MP3, so truncation shows only if the encoder has put the stream's
 * size in a Xing or Info header in the first frame. */
static bool is_cut_short(const Bytes *file) {
    enum { LAST_PLACE = 38 };
    const unsigned char *bytes = (const unsigned char *)file->data;
    size_t start = (size_t)tag_size(file, 0);
    if (start + LAST_PLACE + 16 > file->size) return true;
    for (const unsigned char *at = bytes + start; at <= bytes + start + LAST_PLACE; at++) {
        if (memcmp(at, "Xing", 4) != 0 && memcmp(at, "Info", 4) != 0) continue;
        /* Some encoders include the ID3 tag in the size and some do not, so only a size beyond the
         * whole file is certain. */
        return at[7] & HAS_SIZE && big_endian(at + (at[7] & HAS_FRAMES ? 12 : 8), 4) > file->size;
    }
    return false;
}

bool mp3_measure(Bytes *file, SoundFormat *format, Error *error) {
    if (is_cut_short(file)) return error_set(error, "it is cut short");
    keep_only_frames(file);
    Mp3Silence silence;
    Mp3Reader reader = mp3_start(file, format, &silence);
    int64_t ticks = 0;
    for (Mp3Frame frame; mp3_next_frame(&reader, &frame);) ticks += mp3_frame_ticks(&frame);
    if (ticks == 0) return error_set(error, "it is damaged or cut short");
    int64_t samples = ticks / (MP3_TICKS_PER_SECOND / format->rate);
    if (samples >= silence.padding_end) samples -= silence.padding_end - silence.padding_start;
    format->frames = samples - silence.delay;
    return true;
}
