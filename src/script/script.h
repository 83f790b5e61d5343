/* Creates the Lua state, whose heap is an arena, and runs code in it. state.h has the types.
 *
 * All Lua code runs within a "run": one call of script_run, which catches errors and starts the
 * watchdog. Everything that a game can change is in the arena, so restoring a snapshot between two
 * runs puts the whole game back. */
#pragma once

#include "script/state.h"

/* Clears the arena and makes a Lua state in it. `script->state` gets the same address every time.
 * False if the arena is too small. */
bool script_open(Script *script);

/* Calls `job`, with `context` as a light userdata argument, under the watchdog. Runs do not nest.
 * `label` is what a traceback calls the outermost function, and may be NULL. */
Outcome script_run(Script *script, const char *label, lua_CFunction job, void *context);

/* Within a run: ends it at once with OUTCOME_QUIT. It does not return. */
int script_quit(lua_State *L);

/* Within a run: builds the standard library and pushes the table that the runtime's own Lua gets
 * from `require "host"`, for the caller to add to. */
void script_open_host(lua_State *L);

/* Within a run: pushes function `name` of lua/main.lua. */
void script_push_entry(lua_State *L, const char *name);
