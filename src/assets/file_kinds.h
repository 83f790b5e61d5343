/* Tells from a file's name what it is for, so that `runtime pack` can leave out what is plainly no
 * part of a game. Each function takes the last part of a path, in any letter case. */
#pragma once

#include <stdbool.h>

typedef struct UnwantedKind {
    const char *description; /* Such as "an editor's backup". */
    bool is_secret;
    const char *files, *folders; /* Patterns in lower case, with a "|" between them. */
} UnwantedKind;

/* NULL if the name is of no kind that is left out. */
const UnwantedKind *file_kind_unwanted(const char *name, bool is_folder);

/* Whether the runtime itself loads such files: scripts, images, sounds, fonts, maps and shaders. */
bool file_kind_is_asset(const char *name);

/* Whether such files are text that can hold the names of others, as scripts and maps do. */
bool file_kind_names_others(const char *name);
