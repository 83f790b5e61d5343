/* rt.config, with which a game sets the size of its screen, its tick rate and the like. */
#pragma once

#include "bindings/host.h"

/* Adds `config` to `rt`, which is on top of the stack. */
void open_config(lua_State *L);

/* Returns the options that the game has set, with defaults for the rest. Pass NULL for `L` until a
 * game has loaded. It does not allocate or raise errors, so it may be called outside script_run. */
Config config_read(lua_State *L, const char *default_title);

/* The limits that are in force, given those that the host has fixed. */
Limits config_limits(const Host *host, const Config *config);
