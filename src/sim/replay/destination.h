/* Decides where --record writes, so that it never destroys a file.
 *
 * A recording is written while the game is played, and may end at any moment. So if FILE exists
 * already, the new recording grows in FILE.partial, and replaces FILE only once it is whole. Errors
 * name the file. */
#pragma once

#include "core/error.h"
#include "os/file.h"

typedef struct Destination {
    const char *given;      /* FILE as the user wrote it. Borrowed. */
    char target[PATH_SIZE]; /* The file that `path` is to replace; empty if there is none. */
    char path[PATH_SIZE + sizeof ".partial"]; /* Where the recorder must write. */
} Destination;

/* Fails if `file` exists and is not a replay. It writes nothing. */
bool destination_choose(Destination *destination, const char *file, Error *error);

/* For a recording that is whole and closed: moves it to FILE, if it is not there already. */
bool destination_commit(const Destination *destination, Error *error);
