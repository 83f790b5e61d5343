#include "sim/replay/destination.h"

#include "assets/file.h"
#include "sim/replay/replay.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* Guards against a slip such as `--record main.lua`. A replay with a mistake in it is known by its
 * name. An empty file is usually one that mktemp has made for the purpose. */
static bool check_is_replay(const char *path, Error *error) {
    FileInfo info = file_info(path);
    if (info.kind != FILE_REGULAR || file_has_extension(path, ".replay") ||
        file_has_extension(path, ".replay.partial") ||
        (info.size == 0 && !file_has_extension(path, ".lua"))) {
        return true;
    }
    Replay replay = {0};
    /* A file of nothing but comments, such as the headings of some notes, parses too. */
    bool is_replay = replay_read(&replay, path, error) &&
                     (replay.last_tick || replay.has_seed || replay.header_field_count);
    replay_free(&replay);
    return is_replay ||
           error_set(error, "%s: it exists and is not a replay, so it is left as it is", path);
}

bool destination_choose(Destination *destination, const char *file, Error *error) {
    *destination = (Destination){.given = file};
    if (!check_is_replay(file, error)) return false;
    FileInfo info = file_info(file);
    if (info.kind != FILE_REGULAR || info.size == 0) {
        snprintf(destination->path, sizeof destination->path, "%s", file);
        return true;
    }
    file_follow_links(file, destination->target);
    snprintf(destination->path, sizeof destination->path, "%s.partial", destination->target);
    return check_is_replay(destination->path, error);
}

bool destination_commit(const Destination *destination, Error *error) {
    return !destination->target[0] || file_rename(destination->path, destination->target) ||
           error_set(error, "%s: %s; the new recording is in %s", destination->given,
                     strerror(errno), destination->path);
}
