#include "os/path.h"

#include <string.h>

int path_folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

bool path_is_exact(const char *root, const char *name) {
    (void)root;
    (void)name;
    return true;
}

bool path_allows_name(const char *name) {
    (void)name;
    return true;
}
