/* The players: builds of the runtime for other systems, to which `runtime pack --for` joins a game.
 * Each is a folder of files, which players/build makes. */
#pragma once

#include "core/text.h"

/* The system that a pack is for. */
typedef enum Target {
    TARGET_HERE, /* No --for: the running executable is the player. */
    TARGET_WEB,
    TARGET_WINDOWS,
    TARGET_LINUX,
    TARGET_LINUX_ARM64,
    TARGET_COUNT
} Target;

#define PLAYER_NOTICES "NOTICES.txt"

/* `name` is the value of --for. */
bool target_from_name(const char *name, Target *target, Error *error);
const char *target_name(Target target);

/* Whether the player is there, and is of this runtime's version. The error says how to get it. */
bool player_check(Target target, Error *error);

/* Reads one of a player's files. The caller frees `bytes`. */
bool player_read(Target target, const char *name, Bytes *bytes, Error *error);

/* Reads the executable of any player but the web's. */
bool player_read_program(Target target, Bytes *bytes, Error *error);
