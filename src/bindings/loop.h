/* The fields of `rt` that belong to the game loop: the callbacks (rt.init, rt.update, rt.draw and
 * rt.reloaded), rt.tick, rt.time, rt.args, rt.quit, rt.restart and rt.timing. */
#pragma once

#include <lua.h>
#include <stdbool.h>

/* Adds the functions and rt.args to `rt`, which is on top of the stack. */
void open_loop(lua_State *L);

/* The __index and __newindex metamethods of `rt`. They supply rt.tick and rt.time, allow the
 * callbacks to be assigned, and raise an error for any other field that `rt` lacks. */
int loop_index(lua_State *L);
int loop_newindex(lua_State *L);

/* Pushes the game's callback rt.`name` and returns true. If the game has not defined it, pushes
 * nothing and returns false. Call it within script_run. */
bool loop_push_callback(lua_State *L, const char *name);
