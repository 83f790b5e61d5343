#include "os/system.h"

#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>

static const char *home_directory(void) {
    const char *home = getenv("HOME");
    if (home && *home) return home;
    const struct passwd *user = getpwuid(getuid());
    return user ? user->pw_dir : ".";
}

#ifdef __APPLE__
#define DATA_IN_HOME "Library/Application Support"
#else
#define DATA_IN_HOME ".local/share"
#endif

/* As the XDG Base Directory Specification says, which ignores a relative path. */
void system_data_directory(char path[static PATH_SIZE]) {
    const char *chosen = getenv("XDG_DATA_HOME");
    if (chosen && chosen[0] == '/') {
        snprintf(path, PATH_SIZE, "%s", chosen);
    } else {
        snprintf(path, PATH_SIZE, "%s/" DATA_IN_HOME, home_directory());
    }
}

bool system_has_graphics_card(void) {
#ifdef __APPLE__
    return true;
#else
    static const char *const devices[] = {"/dev/dri", "/dev/nvidiactl", "/dev/dxg", "/dev/mali0"};
    for (size_t i = 0; i < sizeof devices / sizeof *devices; i++) {
        if (access(devices[i], F_OK) == 0) return true;
    }
    return false;
#endif
}
