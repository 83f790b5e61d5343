#include "audio/codec.h"

#include <ogg/ogg.h>
#include <stdio.h>
#include <string.h>

size_t cursor_read(Cursor *cursor, void *into, size_t size) {
    size_t left = cursor->file->size - cursor->at;
    if (size > left) size = left;
    memcpy(into, cursor->file->data + cursor->at, size);
    cursor->at += size;
    return size;
}

int64_t cursor_seek(Cursor *cursor, int64_t offset, int whence) {
    int64_t size = (int64_t)cursor->file->size;
    int64_t from = whence == SEEK_SET ? 0 : whence == SEEK_END ? size : (int64_t)cursor->at;
    if (offset < -from || offset > size - from) return -1;
    cursor->at = (size_t)(from + offset);
    return from + offset;
}

bool check_ogg_pages(const Bytes *file, Error *error) {
    ogg_sync_state sync;
    ogg_sync_init(&sync);
    char *buffer = ogg_sync_buffer(&sync, (long)file->size);
    if (!buffer) return error_set(error, "out of memory");
    memcpy(buffer, file->data, file->size);
    ogg_sync_wrote(&sync, (long)file->size);
    ogg_page page;
    bool ended = false;
    long size;
    while ((size = ogg_sync_pageseek(&sync, &page)) > 0) ended = ogg_page_eos(&page);
    ogg_sync_clear(&sync);
    return ended || error_set(error, size < 0 ? "it is damaged" : "it is cut short");
}
