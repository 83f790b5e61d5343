/* FLAC, through libFLAC. Samples of any depth are scaled to 16 bits. */
#include "audio/codec.h"

#include <FLAC/stream_decoder.h>
#include <stdlib.h>
#include <string.h>

/* libFLAC hands over a whole block at a time, which waits here to be read. */
typedef struct Flac {
    FLAC__StreamDecoder *library;
    Cursor *cursor;
    SoundFormat format; /* As the header gives it. `frames` is 0 if the encoder did not know. */
    int64_t decoded_frames;
    bool damaged;
    size_t next, count; /* In samples. */
    int16_t block[2 * FLAC__MAX_BLOCK_SIZE];
} Flac;

static FLAC__StreamDecoderReadStatus on_read(const FLAC__StreamDecoder *library, FLAC__byte *into,
                                             size_t *size, void *context) {
    (void)library;
    *size = cursor_read(((Flac *)context)->cursor, into, *size);
    return *size ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE
                 : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
}

static FLAC__StreamDecoderSeekStatus on_seek(const FLAC__StreamDecoder *library,
                                             FLAC__uint64 offset, void *context) {
    (void)library;
    return cursor_seek(((Flac *)context)->cursor, (int64_t)offset, SEEK_SET) < 0
               ? FLAC__STREAM_DECODER_SEEK_STATUS_ERROR
               : FLAC__STREAM_DECODER_SEEK_STATUS_OK;
}

static FLAC__StreamDecoderTellStatus on_tell(const FLAC__StreamDecoder *library,
                                             FLAC__uint64 *offset, void *context) {
    (void)library;
    *offset = ((Flac *)context)->cursor->at;
    return FLAC__STREAM_DECODER_TELL_STATUS_OK;
}

static FLAC__StreamDecoderLengthStatus on_length(const FLAC__StreamDecoder *library,
                                                 FLAC__uint64 *length, void *context) {
    (void)library;
    *length = ((Flac *)context)->cursor->file->size;
    return FLAC__STREAM_DECODER_LENGTH_STATUS_OK;
}

static FLAC__bool on_eof(const FLAC__StreamDecoder *library, void *context) {
    (void)library;
    const Cursor *cursor = ((Flac *)context)->cursor;
    return cursor->at == cursor->file->size;
}

static FLAC__StreamDecoderWriteStatus on_block(const FLAC__StreamDecoder *library,
                                               const FLAC__Frame *block,
                                               const FLAC__int32 *const channels[], void *context) {
    (void)library;
    Flac *flac = context;
    const FLAC__FrameHeader *header = &block->header;
    if ((int)header->channels != flac->format.channels || header->channels > 2 ||
        header->blocksize > FLAC__MAX_BLOCK_SIZE) {
        flac->damaged = true;
        return FLAC__STREAM_DECODER_WRITE_STATUS_ABORT;
    }
    flac->next = flac->count = 0;
    for (uint32_t i = 0; i < header->blocksize; i++) {
        for (uint32_t side = 0; side < header->channels; side++) {
            int64_t scaled = (int64_t)channels[side][i] * 65536;
            flac->block[flac->count++] = (int16_t)(scaled >> header->bits_per_sample);
        }
    }
    flac->decoded_frames += header->blocksize;
    return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
}

static void on_metadata(const FLAC__StreamDecoder *library, const FLAC__StreamMetadata *metadata,
                        void *context) {
    (void)library;
    const FLAC__StreamMetadata_StreamInfo *info = &metadata->data.stream_info;
    ((Flac *)context)->format =
        (SoundFormat){(int)info->sample_rate, (int)info->channels, (int64_t)info->total_samples};
}

static void on_error(const FLAC__StreamDecoder *library, FLAC__StreamDecoderErrorStatus status,
                     void *context) {
    (void)library;
    (void)status;
    ((Flac *)context)->damaged = true;
}

static void close_flac(void *decoder) {
    Flac *flac = decoder;
    if (flac->library) FLAC__stream_decoder_delete(flac->library);
    free(flac);
}

static void *open_flac(Cursor *cursor) {
    Flac *flac = calloc(1, sizeof *flac);
    if (!flac) return NULL;
    flac->cursor = cursor;
    flac->library = FLAC__stream_decoder_new();
    if (flac->library &&
        FLAC__stream_decoder_init_stream(flac->library, on_read, on_seek, on_tell, on_length,
                                         on_eof, on_block, on_metadata, on_error,
                                         flac) == FLAC__STREAM_DECODER_INIT_STATUS_OK &&
        FLAC__stream_decoder_process_until_end_of_metadata(flac->library)) {
        return flac;
    }
    close_flac(flac);
    return NULL;
}

/* False at the end, or on an error. */
static bool decode_block(Flac *flac) {
    flac->next = flac->count = 0;
    while (flac->count == 0 &&
           FLAC__stream_decoder_get_state(flac->library) < FLAC__STREAM_DECODER_END_OF_STREAM) {
        if (!FLAC__stream_decoder_process_single(flac->library)) break;
    }
    return flac->count > 0;
}

/* Decodes the whole file, since only that checks its blocks' checksums. */
static bool measure_flac(Bytes *file, SoundFormat *format, Error *error) {
    Cursor cursor = {.file = file};
    Flac *flac = open_flac(&cursor);
    if (!flac) return error_set(error, "it is damaged or cut short");
    *format = flac->format;
    bool good = true;
    if (format->channels <= 2) { /* Otherwise the caller refuses it, with a better message. */
        bool known = format->frames > 0;
        while ((!known || flac->decoded_frames < format->frames) && !flac->damaged) {
            if (!decode_block(flac)) break;
        }
        good = !flac->damaged && format->channels > 0 && flac->decoded_frames >= format->frames;
        if (!known) format->frames = flac->decoded_frames;
    }
    close_flac(flac);
    return good || error_set(error, "it is damaged or cut short");
}

static size_t read_flac(void *decoder, int16_t *samples, size_t size) {
    Flac *flac = decoder;
    if (flac->next == flac->count && !decode_block(flac)) return 0;
    size_t left = (flac->count - flac->next) * sizeof *samples;
    if (size > left) size = left;
    memcpy(samples, flac->block + flac->next, size);
    flac->next += size / sizeof *samples;
    return size;
}

static void seek_flac(void *decoder, int64_t frame) {
    Flac *flac = decoder;
    flac->next = flac->count = 0;
    /* Seeking decodes the block that it lands in. After a failure, libFLAC must be flushed. */
    if (!FLAC__stream_decoder_seek_absolute(flac->library, (FLAC__uint64)frame))
        FLAC__stream_decoder_flush(flac->library);
}

const Codec flac_codec = {measure_flac, open_flac, read_flac, seek_flac, close_flac};
