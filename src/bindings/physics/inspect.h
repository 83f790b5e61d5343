/* Looking into a game from outside, for the runtime's tools. */
#pragma once

#include "physics/physics.h"

#include <lua.h>

#define MOST_WORLDS 16

/* They are good until Lua next runs. */
typedef struct Worlds {
    World *all[MOST_WORLDS];
    int count;
} Worlds;

typedef struct BodyPlace {
    const World *world; /* NULL for no body. */
    BodyId id;
} BodyPlace;

/* The worlds that the game has used most lately. It needs no run, and does not allocate. */
Worlds inspect_worlds(lua_State *L);

/* Within a run: pushes the body, or nil if its world is gone. */
void inspect_push_body(lua_State *L, BodyPlace body);

/* For a new world, which is on top of the stack. */
void inspect_add_world(lua_State *L, const void *core);
