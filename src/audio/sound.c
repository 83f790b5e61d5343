#include "audio/sound.h"

#include "core/assert.h"
#include "core/bytes.h"

#include <SDL.h>
#include <stdlib.h>
#include <string.h>

#define LOWEST_RATE 1000
#define HIGHEST_RATE 384000

static size_t frame_size(const Sound *sound) {
    return (size_t)sound->format.channels * sizeof(int16_t);
}

static void release(void *data) {
    Sound *sound = data;
    if (--sound->users > 0) return;
    bytes_free(&sound->bytes);
    free(sound);
}

void stream_open(Stream *stream, Sound *sound) {
    ASSERT(sound->users > 0 && sound->format.frames > 0);
    ASSERT(sound->format.channels == 1 || sound->format.channels == 2);
    *stream = (Stream){sound, .cursor = {.file = &sound->bytes}};
    if (sound->codec) stream->decoder = sound->codec->open(&stream->cursor);
    sound->users++;
}

void stream_close(Stream *stream) {
    if (stream->decoder) stream->sound->codec->close(stream->decoder);
    release(stream->sound);
}

void stream_seek(Stream *stream, int64_t frame) {
    const Sound *sound = stream->sound;
    stream->frame = SDL_min(frame, sound->format.frames);
    if (stream->decoder) sound->codec->seek(stream->decoder, stream->frame);
}

size_t stream_read(Stream *stream, int16_t *samples, size_t frames) {
    const Sound *sound = stream->sound;
    size_t each = frame_size(sound);
    frames = SDL_min(frames, (size_t)(sound->format.frames - stream->frame));
    if (!sound->codec) {
        memcpy(samples, sound->bytes.data + (size_t)stream->frame * each, frames * each);
    } else if (frames) {
        frames = stream->decoder
                     ? sound->codec->read(stream->decoder, samples, frames * each) / each
                     : 0;
    }
    stream->frame += (int64_t)frames;
    return frames;
}

static bool check_format(SoundFormat format, Error *error) {
    if (format.channels < 1 || format.channels > 2)
        return error_set(error, "it has %d channels; save it as mono or stereo", format.channels);
    if (format.rate < LOWEST_RATE || format.rate > HIGHEST_RATE) {
        return error_set(error, "its sample rate is %d Hz, which is not from %d to %d", format.rate,
                         LOWEST_RATE, HIGHEST_RATE);
    }
    return format.frames > 0 || error_set(error, "it holds no sound");
}

static void write_size(char *at, size_t size) {
    uint32_t stored = SDL_SwapLE32((uint32_t)size);
    memcpy(at, &stored, sizeof stored);
}

/* Checks the sizes of the chunks. SDL would accept a truncated file, and would allocate whatever
 * size a damaged one claims. */
static bool check_wav(Bytes *file, Error *error) {
    /* A program that writes a WAV to a pipe cannot go back to fill in its size, so it gives a huge
     * one. */
    const uint32_t unknown = 0x7fff0000;
    for (size_t at = 12; at + 8 <= file->size;) {
        uint32_t size;
        memcpy(&size, file->data + at + 4, sizeof size);
        size = SDL_SwapLE32(size);
        size_t left = file->size - at - 8;
        if (memcmp(file->data + at, "data", 4) == 0 && (size <= left || size >= unknown)) {
            write_size(file->data + at + 4, SDL_min(size, left));
            write_size(file->data + 4, file->size - 8);
            return true;
        }
        at += 8 + (size_t)size + size % 2;
    }
    return error_set(error, "it is cut short");
}

/* Returns the contents of the WAV's first chunk of that name, if it has at least `least` bytes. */
static const unsigned char *find_chunk(const Bytes *file, const char *name, size_t least) {
    const unsigned char *bytes = (const unsigned char *)file->data;
    for (size_t at = 12; at + 8 + least <= file->size;) {
        size_t size = little_endian(bytes + at + 4, 4);
        if (memcmp(bytes + at, name, 4) == 0) return size >= least ? bytes + at + 8 : NULL;
        if (size > file->size) break;
        at += 8 + size + size % 2;
    }
    return NULL;
}

/* ADPCM is stored in whole blocks, and the padding of the last one would be a gap in a loop. The
 * "fact" chunk has the true length. Some programs fill it in wrongly, so it is believed only if it
 * ends within the last block. */
static int64_t frames_without_padding(const Bytes *file, int64_t frames) {
    enum { MICROSOFT_ADPCM = 2, IMA_ADPCM = 0x11, FRAMES_PER_BLOCK_AT = 18 };
    const unsigned char *format = find_chunk(file, "fmt ", FRAMES_PER_BLOCK_AT + 2);
    const unsigned char *fact = find_chunk(file, "fact", 4);
    if (!format || !fact) return frames;
    uint32_t encoding = little_endian(format, 2);
    if (encoding != MICROSOFT_ADPCM && encoding != IMA_ADPCM) return frames;
    int64_t padding = frames - little_endian(fact, 4);
    bool believable = padding > 0 && padding < little_endian(format + FRAMES_PER_BLOCK_AT, 2);
    return believable && padding < frames ? frames - padding : frames;
}

static bool convert_wav(Sound *sound, const SDL_AudioSpec *spec, const Uint8 *samples, Uint32 size,
                        Error *error) {
    Uint32 each = SDL_AUDIO_BITSIZE(spec->format) / 8 * spec->channels;
    sound->format = (SoundFormat){spec->freq, spec->channels,
                                  frames_without_padding(&sound->bytes, size / each)};
    if (!check_format(sound->format, error)) return false;
    SDL_AudioCVT conversion;
    if (SDL_BuildAudioCVT(&conversion, spec->format, spec->channels, spec->freq, AUDIO_S16SYS,
                          spec->channels, spec->freq) < 0) {
        return error_set(error, "%s", SDL_GetError());
    }
    conversion.len = (int)(size / each * each);
    conversion.buf = malloc((size_t)size * (size_t)conversion.len_mult);
    if (!conversion.buf) return error_set(error, "out of memory");
    memcpy(conversion.buf, samples, size);
    SDL_ConvertAudio(&conversion);
    bytes_free(&sound->bytes);
    size_t kept = (size_t)sound->format.frames * frame_size(sound);
    char *trimmed = realloc(conversion.buf, kept);
    sound->bytes = (Bytes){trimmed ? trimmed : (char *)conversion.buf, kept};
    return true;
}

static bool decode_wav(Sound *sound, Error *error) {
    if (!check_wav(&sound->bytes, error)) return false;
    SDL_AudioSpec spec;
    Uint8 *samples;
    Uint32 size;
    SDL_RWops *source = SDL_RWFromConstMem(sound->bytes.data, (int)sound->bytes.size);
    if (!SDL_LoadWAV_RW(source, true, &spec, &samples, &size))
        return error_set(error, "it is damaged, or an unusual kind of WAV (%s)", SDL_GetError());
    bool converted = convert_wav(sound, &spec, samples, size, error);
    SDL_FreeWAV(samples);
    return converted;
}

/* Replaces a compressed sound's file with its samples. */
static bool decode_whole(Sound *sound, Error *error) {
    size_t each = frame_size(sound);
    if ((uint64_t)sound->format.frames > ((size_t)SOUND_MOST_MEBIBYTES << 20) / each) {
        return error_set(error, "it unpacks to more than the limit of %d MiB; load it as music",
                         SOUND_MOST_MEBIBYTES);
    }
    int16_t *samples = malloc((size_t)sound->format.frames * each);
    if (!samples) return error_set(error, "out of memory");
    Stream stream;
    stream_open(&stream, sound);
    while (stream_read(&stream, samples + stream.frame * sound->format.channels, 4096)) continue;
    if (stream.decoder) sound->codec->close(stream.decoder);
    sound->users--;
    bytes_free(&sound->bytes);
    sound->codec = NULL;
    sound->bytes = (Bytes){(char *)samples, (size_t)stream.frame * each};
    sound->format.frames = stream.frame;
    return stream.frame > 0 || error_set(error, "it is damaged");
}

static bool has_at(const Bytes *file, size_t at, const char *text) {
    return file->size >= at + strlen(text) && memcmp(file->data + at, text, strlen(text)) == 0;
}

/* An MPEG audio frame starts with eleven set bits and a layer number. Layer I, which nobody uses,
 * is refused because it looks like UTF-16's byte order mark. */
static bool starts_mp3_frame(const Bytes *file) {
    unsigned second = (unsigned char)file->data[1] & 0xe6;
    return has_at(file, 0, "\xff") && (second == 0xe2 || second == 0xe4);
}

/* Some programs that cut or record MP3s leave zeros before the first frame. */
static void drop_leading_zeros(Bytes *file) {
    size_t zeros = 0;
    while (zeros + 1 < file->size && file->data[zeros] == 0) zeros++;
    if (zeros == 0) return;
    file->size -= zeros;
    memmove(file->data, file->data + zeros, file->size);
    file->data[file->size] = 0;
}

/* The size of the ID3 tag that starts the file, or 0. Taggers put them on FLAC as well as MP3. */
static size_t id3_size(const Bytes *file) {
    enum { HEADER = 10, SIZE_AT = 6 };
    if (!has_at(file, 0, "ID3") || file->size < HEADER) return 0;
    size_t size = 0;
    for (int i = SIZE_AT; i < HEADER; i++) size = size << 7 | (file->data[i] & 0x7f);
    return HEADER + size;
}

/* NULL if the file is of no kind that a codec reads. */
static const Codec *choose_codec(const Bytes *file) {
    enum { FIRST_OGG_PACKET_AT = 28 };
    if (has_at(file, 0, "OggS"))
        return has_at(file, FIRST_OGG_PACKET_AT, "OpusHead") ? &opus_codec : &vorbis_codec;
    if (has_at(file, id3_size(file), "fLaC")) return &flac_codec;
    return has_at(file, 0, "ID3") || starts_mp3_frame(file) ? &mp3_codec : NULL;
}

static bool decode_file(Sound *sound, uint32_t variant, Error *error) {
    const Bytes *file = &sound->bytes;
    if (file->size == 0) return error_set(error, "it is empty");
    if (has_at(file, 0, "RIFF") && (file->size < 12 || has_at(file, 8, "WAVE")))
        return decode_wav(sound, error);
    drop_leading_zeros(&sound->bytes);
    sound->codec = choose_codec(file);
    if (!sound->codec)
        return error_set(error, "it is not a WAV, FLAC, Ogg Vorbis, Opus or MP3 sound");
    return sound->codec->measure(&sound->bytes, &sound->format, error) &&
           check_format(sound->format, error) &&
           (variant == SOUND_MUSIC || decode_whole(sound, error));
}

static void *decode(Assets *assets, Asset *asset, Error *error) {
    Bytes file;
    if (!asset_read(assets, asset, asset->name, &file, error)) return NULL;
    Sound loaded = {.bytes = file, .users = 1};
    Error cause = {"out of memory"};
    Sound *sound = decode_file(&loaded, asset->variant, &cause) ? malloc(sizeof *sound) : NULL;
    if (sound) return memcpy(sound, &loaded, sizeof loaded);
    bytes_free(&loaded.bytes);
    error_set(error, "%s: %s", asset->name, cause.message);
    return NULL;
}

const AssetType sound_asset = {decode, release};
