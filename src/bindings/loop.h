/* The fields of `rt` that belong to the game loop: the callbacks (such as rt.init and
 * rt.update), rt.tick, rt.time, rt.args, rt.quit, rt.restart and rt.timing. */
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

/* Calls rt.focused and rt.closing, as the tick's input demands. If the window is to close, it ends
 * the run as rt.quit does. */
void loop_announce_events(lua_State *L);

/* Call it after the game's code has run. It sets the host's `has_closing`, and warns once if the
 * game has defined rt.quit as though it were a callback. */
void loop_review_callbacks(lua_State *L);
