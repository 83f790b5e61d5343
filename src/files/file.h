/* Whole files, by the system's paths. Errors give the cause alone; the caller names the file. */
#pragma once

#include "base/text.h"

#define FILE_SIZE_LIMIT ((size_t)256 << 20)

/* Reads a file, or a pipe to its end. The caller frees `bytes`. */
bool file_read(const char *path, Bytes *bytes, Error *error);
