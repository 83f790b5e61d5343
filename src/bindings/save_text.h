/* Turns a Lua value into the text of a save, and back. docs/formats.md describes the text.
 *
 * Decoding gives exactly what was encoded, and never runs the text as code. Equal values give equal
 * text. These are functions of the host table: see lua/host.meta.lua. */
#pragma once

#include <lua.h>

#define SAVE_DEEPEST 1000 /* Tables within tables. */
#define SAVE_MOST_MIB 64

int l_encode_save(lua_State *L);
int l_decode_save(lua_State *L);
