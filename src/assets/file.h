/* Whole files, by the system's paths. Errors give the cause alone; the caller names the file. */
#pragma once

#include "core/text.h"
#include "os/file.h"

#define FILE_SIZE_LIMIT ((size_t)256 << 20)

/* These only word a cause, and return false. */
bool file_not_found(Error *error);
bool file_name_too_long(Error *error);
bool file_too_large(Error *error);
bool file_wrong_case(const char *real_name, Error *error);

/* Reads a file, or a pipe to its end. The caller frees `bytes`. */
bool file_read(const char *path, Bytes *bytes, Error *error);

/* Of the part of a path up to and with its last slash. */
int file_folder_length(const char *path);

/* Makes the folders that are to hold a file. */
bool file_make_folders(const char *path, Error *error);

/* Gives `path` the pieces of `content`, in place of what it held. Whatever befalls the process or
 * the machine, it then holds all of the old or all of the new.  */
bool file_replace(const char *path, const Bytes *content, int pieces, bool executable,
                  Error *error);

/* Deletes it, lastingly. It need not exist. */
bool file_delete(const char *path, Error *error);
