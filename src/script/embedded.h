/* The modules of lua/, which the build copies into the executable. */
#pragma once

#include <stddef.h>

typedef struct EmbeddedModule {
    const char *name; /* As `require` takes it. NULL ends the list. */
    const unsigned char *text;
    size_t size;
} EmbeddedModule;

extern const EmbeddedModule embedded_modules[];
