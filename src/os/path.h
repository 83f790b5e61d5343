/* How systems differ in the paths that they take. */
#pragma once

#include <stdbool.h>

/* The length of the folder part of a path, including its last slash. 0 if it has none. On Windows
 * a backslash also ends a folder, and so does the colon of a drive. */
int path_folder_length(const char *path);

/* Whether each part of `name`, which exists under the directory `root`, is spelt as its directory
 * lists it. Windows also finds a file by a name in another case, with dots or spaces added at its
 * end, or with backslashes for slashes. `root` ends in a slash, and `name` has no "." or "..". */
bool path_is_exact(const char *root, const char *name);

/* Whether a file can have this name, which has no slash. Windows forbids some characters, and
 * reserves names such as "con" and "aux.txt". */
bool path_allows_name(const char *name);
