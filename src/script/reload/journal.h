/* The call journal: a record of the calls that have made things during play.
 *
 * With it, an edit to a constructor reaches the objects that the constructor has already made: the
 * reloader runs the recorded call again under the old code and under the new, and applies the
 * difference (lua/reload/rerun.lua). Only a game that is being edited has a journal. It lives in
 * the arena, so it is rewound with the game, and it holds on to none of the objects that play
 * makes.
 *
 * The reloader puts a probe, which is a call of journal_probe, at the start of each function and of
 * each block that could make something. A probe opens a record, and a hook closes it when the
 * function returns or the block is left. A probe whose site runs all the time and makes nothing, or
 * makes more than can be afforded, overwrites itself with a jump. That is why ticks do not pay. */
#pragma once

#include <lua.h>

/* Its upvalue is the function's Probes, and its argument the number of the site. */
int journal_probe(lua_State *L);

/* These do nothing for a game that has no journal. */

/* For the script's hook. */
void journal_hook(lua_State *L, const lua_Debug *event);

/* Call it before each run, with the main thread. */
void journal_begin_run(lua_State *L);

/* `thread`, which `L` resumed, has yielded or ended. */
void journal_thread_stopped(lua_State *L, lua_State *thread);

/* What the running code does next depends on a file or a map. */
void journal_note_file(lua_State *L);
