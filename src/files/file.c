#include "files/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool too_large(Error *error) {
    return error_set(error, "it is larger than the limit of %zu MiB", FILE_SIZE_LIMIT >> 20);
}

static bool read_to_end(int file, Bytes *bytes, Error *error) {
    struct stat status;
    if (fstat(file, &status) != 0) return error_set(error, "%s", strerror(errno));
    if ((size_t)status.st_size > FILE_SIZE_LIMIT) return too_large(error);
    for (size_t room = (size_t)status.st_size + 4096;; room *= 2) {
        char *grown = realloc(bytes->data, room + 1);
        if (!grown) return error_set(error, "out of memory");
        bytes->data = grown;
        while (bytes->size < room) {
            ssize_t count = read(file, bytes->data + bytes->size, room - bytes->size);
            if (count < 0 && errno != EINTR) return error_set(error, "%s", strerror(errno));
            if (count > 0) bytes->size += (size_t)count;
            if (bytes->size > FILE_SIZE_LIMIT) return too_large(error);
            bytes->data[bytes->size] = '\0';
            if (count == 0) return true;
        }
    }
}

bool file_read(const char *path, Bytes *bytes, Error *error) {
    *bytes = (Bytes){0};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return error_set(error, "%s", strerror(errno));
    bool whole = read_to_end(file, bytes, error);
    close(file);
    if (!whole) bytes_free(bytes);
    return whole;
}
