/* Packed games: a zip of the game's folder, alone or at the end of a copy of the runtime.
 * docs/formats.md describes them. Errors give the cause alone. */
#pragma once

#include "core/text.h"
#include "os/file.h"

#define PACK_VERSION 1
#define PACK_MANIFEST ".runtime-pack"

typedef struct Pack Pack;

/* What a pack says of its game. */
typedef struct Manifest {
    char main[NAME_SIZE]; /* The name of the main script. */
    char name[NAME_SIZE];
} Manifest;

/* Whether this process is a packed game. */
bool pack_is_attached(void);

/* Whether the file starts as a zip or an executable does. */
bool pack_may_be(const char *path);

/* A zip with no manifest leaves `manifest` as it is, and `has_manifest` false. NULL on failure. */
Pack *pack_open(const char *path, Manifest *manifest, bool *has_manifest, Error *error);
void pack_close(Pack *pack);

typedef enum ReadResult { READ_OK, READ_MISSING, READ_FAILED } ReadResult;

/* As folder_read and folder_list, for a clean name. */
ReadResult pack_read(Pack *pack, const char *name, Bytes *bytes, Error *error);
bool pack_list(Pack *pack, const char *name, Bytes *names, Error *error);

/* Reads the running runtime, marked so that it plays the `size` bytes that are to follow it. The
 * caller frees `executable`. */
bool pack_make_head(size_t size, Bytes *executable, Error *error);
