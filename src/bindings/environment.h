/* The tables in which `rt` keeps a game's settings and state.
 *
 * An environment is one set of globals with its own copy of `rt` (see lua/sandbox.lua). There is
 * one for the running game. During a reload there is a second, for the shadow load, which runs the
 * edited source apart from the game so that the two can be compared.
 *
 * What `rt` remembers for a game is kept in Lua tables of its environment, and not in C variables.
 * That way snapshots include it, and a reload merges it like any other table. */
#pragma once

#include <lua.h>

/* In the order in which lua/sandbox.lua passes them to host.set_parts. */
typedef enum EnvironmentTable {
    ENVIRONMENT_RT = 1,  /* The game's copy of `rt`, which holds its callbacks. */
    ENVIRONMENT_CONFIG,  /* The options given to rt.config. */
    ENVIRONMENT_ACTIONS, /* The actions given to rt.input.bind. */
    ENVIRONMENT_AUDIO,   /* The master volume and the voices of lua/audio.lua. */
    ENVIRONMENT_MAPS     /* The changes to loaded maps, as in map/cells.h. */
} EnvironmentTable;

/* Pushes a table of the current environment, or nil before the first load. It does not allocate. */
void environment_push(lua_State *L, EnvironmentTable table);

/* Adds `set_parts` to the host table, which is on top of the stack. */
void open_host_environment(lua_State *L);
