/* How bindings.c puts `rt` together. Private to src/bindings. */
#pragma once

#include <lua.h>

/* Each pushes its module's table. */
void open_audio(lua_State *L);
void open_gfx(lua_State *L);
void open_input(lua_State *L);
void open_map(lua_State *L);
void open_physics(lua_State *L);

/* Pushes the functions with which the reloader merges worlds. Call it after `open_physics`. */
void physics_push_mirror(lua_State *L);

/* Each adds functions to `rt`, which is on top of the stack. */
void open_config(lua_State *L);
void open_loop(lua_State *L);

/* Each adds to the host table, which is on top of the stack. */
void open_host_audio(lua_State *L);
void open_host_checks(lua_State *L);
void open_host_gfx(lua_State *L);
void open_host_saves(lua_State *L);

/* The metamethods of `rt`. */
int loop_index(lua_State *L);
int loop_newindex(lua_State *L);

/* Tables of the environment that is current: the game's, or that of a load on the side. What `rt`
 * keeps for a game goes in one of these, so that a reload merges it like any other table. */
typedef enum Part { PART_RT = 1, PART_CONFIG, PART_ACTIONS, PART_AUDIO } Part;

/* It does not allocate. Before any load, it pushes nil. */
void push_part(lua_State *L, Part part);

/* Raises an error for the key at index 2, which the table at index 1 lacks. It suggests one of
 * that table's keys or of `more`, which ends in NULL. */
_Noreturn void fail_missing_field(lua_State *L, const char *where, const char *const *more);
