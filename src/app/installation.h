/* Finds the files that come with the runtime, wherever it has been built or installed. */
#pragma once

#include "os/file.h"

/* Looks for the file `name` in `folder`, which is relative to the folder of the running executable.
 * If it is there, writes its absolute path. */
bool find_beside_executable(const char *folder, const char *name, char path[static PATH_SIZE]);
