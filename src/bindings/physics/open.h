/* What bindings.c needs of this folder, which implements rt.physics. */
#pragma once

#include <lua.h>

/* Pushes the table rt.physics. */
void open_physics(lua_State *L);

/* Pushes the functions with which the reloader merges worlds. Call it after `open_physics`. */
void physics_push_mirror(lua_State *L);
