/* Reads packed games. A pack is a zip of the game's folder, either alone or appended to a copy of
 * the runtime. docs/formats.md describes it, and packer.h makes the zip. An error gives only the
 * cause, and the caller adds the name of the file. */
#pragma once

#include "core/text.h"
#include "os/file.h"

#define PACK_VERSION 1
#define PACK_MANIFEST ".runtime-pack"

/* A pack for the web is a zip that holds these among its files. The second is an ordinary pack,
 * which pack_open opens in its place. */
#define WEB_PACK_PLAYER "player.wasm"
#define WEB_PACK_GAME "game.zip"
#define LARGEST_WEB_GAME ((size_t)1 << 30) /* It has to fit in the web player's 2 GiB. */

/* The range of a game's limit on memory, in MiB. */
#define LEAST_MEMORY 4
#define MOST_MEMORY 65536

typedef struct Pack Pack;

/* The contents of the file PACK_MANIFEST in a pack. */
typedef struct Manifest {
    char main[NAME_SIZE]; /* The name of the main script. */
    char name[NAME_SIZE];
    int64_t memory; /* The --memory that it was packed with, in MiB; or 0. */
} Manifest;

/* Returns the text of PACK_MANIFEST, for the caller to free. Its `data` is NULL if malloc fails. */
Bytes pack_write_manifest(const Manifest *manifest);

/* Whether the running executable has a game appended to it. */
bool pack_is_attached(void);

/* Whether the first bytes of the file are those of a zip or an executable. */
bool pack_may_be(const char *path);

/* A zip with no manifest leaves `manifest` as it is, and `has_manifest` false. NULL on failure. */
Pack *pack_open(const char *path, Manifest *manifest, bool *has_manifest, Error *error);
void pack_close(Pack *pack);

typedef enum ReadResult { READ_OK, READ_MISSING, READ_FAILED } ReadResult;

/* These work as folder_read and folder_list do. `name` must come from folder_clean_name. */
ReadResult pack_read(Pack *pack, const char *name, Bytes *bytes, Error *error);
bool pack_list(Pack *pack, const char *name, Bytes *names, Error *error);

/* Makes a copy of a runtime's executable the first part of a packed game, by patching it to play
 * the zip of `size` bytes that will be appended to it. */
bool pack_mark_head(Bytes *executable, size_t size, Error *error);
