/* rt.input: the keyboard, mouse and gamepads as a game sees them, and its named actions.
 *
 * No function here asks a device. Each reads the Input of the current tick (core/input.h), which
 * is the same whether it came from the player, from a replay or from the log after a rewind. */
#pragma once

#include <lua.h>

/* Pushes the table rt.input. */
void open_input(lua_State *L);
