/* The files of lua/, which the build copies into the executable. */
#pragma once

#include <stddef.h>

typedef struct EmbeddedFile {
    const char *name; /* Relative to lua/. NULL ends the list. */
    const unsigned char *text;
    size_t size;
} EmbeddedFile;

extern const EmbeddedFile embedded_files[];
