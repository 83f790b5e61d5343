/* Files and directories: what C's <stdio.h> lacks, or cannot do alike on every system.
 *
 * Paths are UTF-8, with "/" between their parts. Windows also takes its own forms (see path.h), and
 * its absolute paths start with "C:/" or "//server/share/". A function that fails returns false or
 * NULL and sets errno, so that strerror(errno) gives the cause. To read or replace a whole file,
 * use assets/file.h, which is built on this. */
#pragma once

#include "os/path_size.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Whether the call that has just failed did so because there is nothing at its path. */
bool file_error_is_missing(void);

/* Whether it failed because its path leads through a file, as if that were a directory. */
bool file_error_is_not_a_directory(void);

typedef enum FileKind {
    FILE_NONE, /* There is nothing there, or it cannot be examined. errno says which. */
    FILE_REGULAR,
    FILE_DIRECTORY,
    FILE_SPECIAL /* A pipe, a device or a socket. */
} FileKind;

typedef struct FileInfo {
    FileKind kind;
    uint64_t size;
    uint64_t modified;      /* In the system's own units: only good for noticing a change. */
    uint64_t volume, index; /* Two paths lead to the same file if both of these are equal. */
} FileInfo;

/* Describes what `path` leads to, following links. All is zero if `kind` is FILE_NONE. */
FileInfo file_info(const char *path);

/* Whether anything has this name, even a link that leads nowhere. */
bool file_name_is_taken(const char *path);

/* Writes the absolute path of something that exists, with no links, "." or ".." in it. */
bool file_resolve_path(const char *path, char resolved[static PATH_SIZE]);

/* As fopen in binary mode. `mode` is "r" or "w". Close the stream with fclose. */
FILE *file_open_stream(const char *path, const char *mode);

/* Makes a new file and opens it for writing. It fails if the name is taken. */
FILE *file_create_stream(const char *path, bool executable);

/* Flushes the stream, and waits until its contents would survive a loss of power. */
bool file_sync(FILE *stream);

/* Cuts the file to `size` bytes, and moves the stream's position to its new end. */
bool file_truncate(FILE *stream, long size);

/* Renames a file, replacing any file at `to` in one indivisible step. */
bool file_rename(const char *from, const char *to);
bool file_remove(const char *path);

/* A whole file, readable in memory. Zero is an empty one. */
typedef struct MappedFile {
    const char *data;
    size_t size;
} MappedFile;

/* Pages are read as they are touched, where the system can. An empty file cannot be mapped. */
bool file_map(const char *path, MappedFile *file);
void file_unmap(MappedFile *file);

typedef enum DirectoryResult {
    DIRECTORY_CREATED,
    DIRECTORY_EXISTED, /* Something had the name already. */
    DIRECTORY_FAILED
} DirectoryResult;

/* The directory's parent must exist. */
DirectoryResult directory_create(const char *path);

/* Waits until the names in a directory would survive a loss of power, if the system can. */
void directory_sync(const char *path);

typedef void DirectoryVisitor(void *context, const char *name);

/* Calls `visit` with each name in a directory except "." and "..", in no particular order. */
bool directory_visit(const char *path, DirectoryVisitor *visit, void *context);
