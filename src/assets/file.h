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

/* Reads a file, or a pipe to its end. The caller frees `bytes`. */
bool file_read(const char *path, Bytes *bytes, Error *error);

/* The length of the folder part of a path, including its last slash. 0 if it has none. */
int file_folder_length(const char *path);

/* Creates any missing folders on the way to the file `path`. */
bool file_make_folders(const char *path, Error *error);

/* Whether both paths lead to one file that exists. */
bool file_is_same(const char *a, const char *b);

/* Whether the last part of `path` ends in `extension`, such as ".png", in any letter case. */
bool file_has_extension(const char *path, const char *extension);

/* Writes the path that must be replaced in order to replace what `path` leads to: that of the file
 * behind any links, or `path` itself if there is none. */
void file_follow_links(const char *path, char target[static PATH_SIZE]);

/* Writes the `pieces` buffers of `content`, one after another, as the new contents of `path`. Even
 * after a crash or a loss of power, the file holds either all of the old or all of the new. A link
 * is followed, and a pipe or a device is simply written to. */
bool file_replace(const char *path, const Bytes *content, int pieces, bool executable,
                  Error *error);

/* A draft is a hidden file that is renamed once it is whole. Its name is DRAFT_PREFIX and the id of
 * the process that is writing it, perhaps followed by a dash and more. */
#define DRAFT_PREFIX ".runtime-draft-"

/* Removes the drafts that killed processes have left in the folder of the file `path`. `prefix` is
 * usually DRAFT_PREFIX. file_replace does this by itself. */
void file_remove_stale_drafts(const char *path, const char *prefix);

/* Deletes a file, and waits until that would survive a loss of power. A missing file is no error.
 */
bool file_delete(const char *path, Error *error);
