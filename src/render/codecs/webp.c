/* WebP, through libwebp. A still picture is read as an animation of one frame. */
#include "render/codecs/codecs.h"

#include <webp/decode.h>
#include <webp/demux.h>

#include <string.h>

/* An animation's frame may cover only a part of the picture. */
static bool read_first_frame(const WebPDemuxer *demuxer, Bitmap *bitmap) {
    WebPIterator frame;
    if (!WebPDemuxGetFrame(demuxer, 1, &frame)) return false;
    size_t area = bitmap_area(bitmap);
    size_t start = (size_t)frame.y_offset * (size_t)bitmap->width + (size_t)frame.x_offset;
    memset(bitmap->pixels, 0, area * sizeof(Color));
    bool decoded = WebPDecodeRGBAInto(frame.fragment.bytes, frame.fragment.size,
                                      (uint8_t *)(bitmap->pixels + start),
                                      (area - start) * sizeof(Color), bitmap->width * 4);
    WebPDemuxReleaseIterator(&frame);
    return decoded;
}

bool decode_webp(const Bytes *file, Bitmap *bitmap, Error *error) {
    WebPDemuxState state = WEBP_DEMUX_PARSE_ERROR;
    WebPDemuxer *demuxer =
        WebPDemuxPartial(&(WebPData){(const uint8_t *)file->data, file->size}, &state);
    bool decoded = false;
    if (state != WEBP_DEMUX_DONE) {
        error_set(error, state == WEBP_DEMUX_PARSE_ERROR ? "it is damaged" : CUT_SHORT);
    } else if (bitmap_set_size(bitmap, WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_WIDTH),
                               WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_HEIGHT), error) &&
               bitmap_allocate(bitmap, error)) {
        decoded = read_first_frame(demuxer, bitmap) || error_set(error, "it is damaged");
    }
    WebPDemuxDelete(demuxer);
    return decoded;
}
