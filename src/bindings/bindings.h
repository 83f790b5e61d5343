/* The `rt` table. Everything here is called from within script_run. */
#pragma once

#include "bindings/host.h"

/* Sets up a fresh Lua state, so that lua/main.lua can load a game. */
void bindings_open(lua_State *L);

/* Pushes the game's rt.`name` and returns true, unless it has none. */
bool bindings_push_callback(lua_State *L, const char *name);

/* What the game has configured. It needs no run. Pass NULL for `L` until a game has loaded. */
Config bindings_config(lua_State *L, const char *default_title);
