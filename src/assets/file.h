/* Reads and writes whole files, anywhere on the disk. Games cannot reach these: see folder.h.
 *
 * An error gives only the cause, such as "Permission denied". The caller adds the name of the file.
 */
#pragma once

#include "core/text.h"
#include "os/file.h"

#define FILE_SIZE_LIMIT ((size_t)256 << 20)

/* Each of these writes a common cause into `error`, and returns false. */
bool file_not_found(Error *error);
bool file_name_too_long(Error *error);
bool file_too_large(Error *error);
bool file_wrong_case(const char *real_name, Error *error);

/* Reads a file, or a pipe to its end. The caller frees `bytes`. */
bool file_read(const char *path, Bytes *bytes, Error *error);

/* The length of the folder part of a path, including its last slash. 0 if it has none. */
int file_folder_length(const char *path);

/* Creates any missing folders on the way to the file `path`. */
bool file_make_folders(const char *path, Error *error);

/* Writes the `pieces` buffers of `content`, one after another, as the new contents of `path`. Even
 * after a crash or a loss of power, the file holds either all of the old or all of the new. */
bool file_replace(const char *path, const Bytes *content, int pieces, bool executable,
                  Error *error);

/* Deletes a file, and waits until that would survive a loss of power. A missing file is no error.
 */
bool file_delete(const char *path, Error *error);
