#include "audio/codec.h"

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
