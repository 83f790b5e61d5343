#include "assets/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool system_error(Error *error) {
    return error_set(error, "%s", strerror(errno));
}

bool file_too_large(Error *error) {
    return error_set(error, "it is larger than the limit of %zu MiB", FILE_SIZE_LIMIT >> 20);
}

bool file_wrong_case(const char *real_name, Error *error) {
    return error_set(error, "there is no such file, but there is '%.900s': letter case matters",
                     real_name);
}

static bool read_to_end(int file, Bytes *bytes, Error *error) {
    struct stat status;
    if (fstat(file, &status) != 0) return system_error(error);
    if ((size_t)status.st_size > FILE_SIZE_LIMIT) return file_too_large(error);
    for (size_t room = (size_t)status.st_size + 4096;; room *= 2) {
        char *grown = realloc(bytes->data, room + 1);
        if (!grown) return error_set(error, "out of memory");
        bytes->data = grown;
        while (bytes->size < room) {
            ssize_t count = read(file, bytes->data + bytes->size, room - bytes->size);
            if (count < 0 && errno != EINTR) return system_error(error);
            if (count > 0) bytes->size += (size_t)count;
            if (bytes->size > FILE_SIZE_LIMIT) return file_too_large(error);
            bytes->data[bytes->size] = '\0';
            if (count == 0) return true;
        }
    }
}

bool file_read(const char *path, Bytes *bytes, Error *error) {
    *bytes = (Bytes){0};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return system_error(error);
    bool whole = read_to_end(file, bytes, error);
    close(file);
    if (!whole) bytes_free(bytes);
    return whole;
}

int file_folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

/* A name lasts through a loss of power only once its folder is synced. */
static void sync_folder_of(const char *path) {
    char parent[PATH_MAX];
    snprintf(parent, sizeof parent, "%.*s.", file_folder_length(path), path);
    int folder = open(parent, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) return;
    fsync(folder);
    close(folder);
}

bool file_make_folders(const char *path, Error *error) {
    char part[PATH_MAX];
    if (strlen(path) >= sizeof part) return error_set(error, "%s", strerror(ENAMETOOLONG));
    for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        snprintf(part, sizeof part, "%.*s", (int)(slash - path), path);
        if (mkdir(part, 0777) == 0) {
            sync_folder_of(part);
        } else if (errno != EEXIST) {
            return system_error(error);
        }
    }
    return true;
}

static bool write_all(int file, Bytes bytes) {
    for (size_t done = 0; done < bytes.size;) {
        ssize_t count = write(file, bytes.data + done, bytes.size - done);
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) done += (size_t)count;
    }
    return true;
}

bool file_replace(const char *path, const Bytes *content, int pieces, int mode, Error *error) {
    char draft[PATH_MAX + 32];
    snprintf(draft, sizeof draft, "%.*s.draft-%d", file_folder_length(path), path, (int)getpid());
    unlink(draft);
    int file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (file < 0) return system_error(error);
    bool good = true;
    for (int i = 0; good && i < pieces; i++) good = write_all(file, content[i]);
    good = (good && fsync(file) == 0) || system_error(error);
    if (close(file) != 0 && good) good = system_error(error);
    good = good && (rename(draft, path) == 0 || system_error(error));
    if (good) {
        sync_folder_of(path);
    } else {
        unlink(draft);
    }
    return good;
}

bool file_delete(const char *path, Error *error) {
    if (unlink(path) != 0) return errno == ENOENT || system_error(error);
    sync_folder_of(path);
    return true;
}
