#include "app/players.h"

#include "app/installation.h"
#include "assets/file.h"
#include "os/process.h"

#include <string.h>

static const char *const names[TARGET_COUNT] = {"this system", "web", "windows", "linux",
                                                "linux-arm64"};

bool target_from_name(const char *name, Target *target, Error *error) {
    for (*target = TARGET_WEB; *target < TARGET_COUNT; ++*target) {
        if (strcmp(name, names[*target]) == 0) return true;
    }
    return error_set(error, "--for needs web, windows, linux or linux-arm64, not '%s'", name);
}

const char *target_name(Target target) {
    return names[target];
}

/* Whether the running executable is what the player would be. */
static bool is_own_player(Target target) {
    return target == TARGET_HERE || strcmp(names[target], RUNTIME_PLAYER_NAME) == 0;
}

static bool read_file(const char *path, Bytes *bytes, Error *error) {
    Error cause;
    return file_read(path, bytes, &cause) || error_set(error, "%s: %s", path, cause.message);
}

bool player_read(Target target, const char *name, Bytes *bytes, Error *error) {
    /* As in a build folder, in an installed tree, and from the folder of another player. */
    static const char *const folders[] = {"players", RUNTIME_PLAYERS, ".."};
    char file[NAME_SIZE], path[PATH_SIZE];
    snprintf(file, sizeof file, "%s/%s", names[target], name);
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        if (find_beside_executable(folders[i], file, path)) return read_file(path, bytes, error);
    }
    return error_set(error,
                     "runtime: the player for %s is missing (players/%s). To build it, run "
                     "`./dev players %s` in the runtime's source folder",
                     names[target], file, names[target]);
}

bool player_check(Target target, Error *error) {
    if (is_own_player(target)) return true;
    static const char start[] = "runtime " RUNTIME_VERSION " ";
    Bytes text = {0};
    if (!player_read(target, PLAYER_NOTICES, &text, error)) return false;
    bool same = text.data && strncmp(text.data, start, strlen(start)) == 0;
    bytes_free(&text);
    return same || error_set(error,
                             "runtime: the player for %s is of another version. To build it again, "
                             "run `./dev players %s` in the runtime's source folder",
                             names[target], names[target]);
}

bool player_read_program(Target target, Bytes *bytes, Error *error) {
    if (is_own_player(target)) return read_file(process_executable(), bytes, error);
    return player_read(target, target == TARGET_WINDOWS ? "runtime.exe" : "runtime", bytes, error);
}
