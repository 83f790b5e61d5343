#include "os/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

_Static_assert(PATH_SIZE >= PATH_MAX, "realpath writes up to PATH_MAX bytes");

/* For cleaning up after a failure, whose cause must stay in errno. */
static void close_keeping_errno(int descriptor) {
    int cause = errno;
    close(descriptor);
    errno = cause;
}

bool file_error_is_missing(void) {
    return errno == ENOENT;
}

bool file_error_is_not_a_directory(void) {
    return errno == ENOTDIR;
}

FileInfo file_info(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) return (FileInfo){.kind = FILE_NONE};
    FileKind kind = S_ISREG(status.st_mode)   ? FILE_REGULAR
                    : S_ISDIR(status.st_mode) ? FILE_DIRECTORY
                                              : FILE_SPECIAL;
    return (FileInfo){.kind = kind,
                      .size = (uint64_t)status.st_size,
                      .modified = (uint64_t)status.st_mtim.tv_sec * 1000000000 +
                                  (uint64_t)status.st_mtim.tv_nsec,
                      .volume = status.st_dev,
                      .index = status.st_ino};
}

bool file_name_is_taken(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

bool file_resolve_path(const char *path, char resolved[static PATH_SIZE]) {
    return realpath(path, resolved);
}

static FILE *open_stream(const char *path, int flags, mode_t permissions) {
    int descriptor = open(path, flags | O_CLOEXEC, permissions);
    if (descriptor < 0) return NULL;
    FILE *stream = fdopen(descriptor, flags & O_WRONLY ? "w" : "r");
    if (!stream) close_keeping_errno(descriptor);
    return stream;
}

FILE *file_open_stream(const char *path, const char *mode) {
    return open_stream(path, mode[0] == 'w' ? O_WRONLY | O_CREAT | O_TRUNC : O_RDONLY, 0666);
}

FILE *file_create_stream(const char *path, bool executable) {
    return open_stream(path, O_WRONLY | O_CREAT | O_EXCL, executable ? 0777 : 0666);
}

bool file_sync(FILE *stream) {
    return fflush(stream) == 0 && fsync(fileno(stream)) == 0;
}

bool file_truncate(FILE *stream, long size) {
    return fseek(stream, size, SEEK_SET) == 0 && ftruncate(fileno(stream), size) == 0;
}

bool file_rename(const char *from, const char *to) {
    return rename(from, to) == 0;
}

bool file_remove(const char *path) {
    return unlink(path) == 0;
}

bool file_map(const char *path, MappedFile *file) {
    *file = (MappedFile){0};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return false;
    struct stat status;
    if (fstat(descriptor, &status) == 0) {
        size_t size = (size_t)status.st_size;
        const char *data = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): POSIX's constant
        if (data != MAP_FAILED) *file = (MappedFile){data, size};
    }
    close_keeping_errno(descriptor);
    return file->data;
}

void file_unmap(MappedFile *file) {
    if (file->data) munmap((void *)file->data, file->size);
    *file = (MappedFile){0};
}

DirectoryResult directory_create(const char *path) {
    if (mkdir(path, 0777) == 0) return DIRECTORY_CREATED;
    return errno == EEXIST ? DIRECTORY_EXISTED : DIRECTORY_FAILED;
}

void directory_sync(const char *path) {
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) return;
    fsync(descriptor);
    close(descriptor);
}

bool directory_visit(const char *path, DirectoryVisitor *visit, void *context) {
    DIR *directory = opendir(path);
    if (!directory) return false;
    const struct dirent *entry;
    /* Only errno tells a failure to read from the end of the directory. */
    for (errno = 0; (entry = readdir(directory)); errno = 0) {
        const char *name = entry->d_name;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0) visit(context, name);
    }
    int cause = errno;
    closedir(directory);
    errno = cause;
    return cause == 0;
}
