#include "app/installation.h"

#include "assets/file.h"
#include "os/process.h"

bool find_beside_executable(const char *folder, const char *name, char path[static PATH_SIZE]) {
    char self[PATH_SIZE], guess[2 * PATH_SIZE];
    if (!file_resolve_path(process_executable(), self)) return false;
    snprintf(guess, sizeof guess, "%.*s%s/%s", file_folder_length(self), self, folder, name);
    return file_resolve_path(guess, path);
}
