/* The subcommands, which do something other than play a game. Each prints its messages to standard
 * error, and returns the process's exit status. */
#pragma once

#include "app/options.h"

/* `runtime` with no arguments: says how to get started. It counts as wrong usage. */
int command_welcome(const Options *options);

/* `runtime new FOLDER`: writes a starter game. If any of its files exists, it writes none. */
int command_new(const Options *options);

/* `runtime pack GAME [--for SYSTEM] -o FILE`: writes one executable, or a zip file. If it fails,
 * FILE is left as it was. */
int command_pack(const Options *options);
