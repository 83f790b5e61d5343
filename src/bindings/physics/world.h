/* rt.physics.world, and a world's own fields and methods. */
#pragma once

#include "bindings/physics/handle.h"

enum { WORLD_GRAVITY, WORLD_BOUNDS, WORLD_SLEEP, WORLD_FIELD_COUNT };

extern const luaL_Reg world_methods[], world_metamethods[];
extern const char *const world_fields[];
int l_new_world(lua_State *L);
