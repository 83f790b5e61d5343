/* POSIX cannot name the running executable outright. But the dynamic linker knows the path, or on
 * some systems the command, by which it was started. The runtime never changes directory. */
#include "os/process.h"

#include "os/file.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Looks along $PATH, as the shell did. An empty entry means the current directory. */
static bool find_command(const char *name, char path[static PATH_SIZE]) {
    for (const char *entry = getenv("PATH"); entry;) {
        int length = (int)strcspn(entry, ":");
        snprintf(path, PATH_SIZE, "%.*s/%s", length ? length : 1, length ? entry : ".", name);
        if (file_info(path).kind == FILE_REGULAR && access(path, X_OK) == 0) return true;
        entry = entry[length] ? entry + length + 1 : NULL;
    }
    return false;
}

const char *process_executable(void) {
    static char path[PATH_SIZE];
    Dl_info self;
    if (path[0] || !dladdr(path, &self)) return path;
    if (strchr(self.dli_fname, '/') || !find_command(self.dli_fname, path))
        snprintf(path, sizeof path, "%s", self.dli_fname);
    return path;
}
