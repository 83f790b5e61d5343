/* What `runtime pack` does for Windows alone. */
#pragma once

#include "sim/game.h"

/* Turns a copy of runtime.exe into the player of the loaded `game`: a program with the game's title
 * and icon, which opens no console. */
bool pack_for_windows(Bytes *program, Game *game, Error *error);
