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

/* Receives the state of a world. `value` is called with a Lua value on top of the stack, and pops
 * it. */
typedef struct StateVisitor StateVisitor;
struct StateVisitor {
    void (*number)(StateVisitor *visitor, double number);
    void (*value)(StateVisitor *visitor);
};

/* For checksums. If the userdata at `index` is a world, visits the state of all its members in
 * creation order, and returns true. If it is a member, visits just its world, as a value. It may
 * leave values on the stack. */
bool inspect_state(lua_State *L, int index, StateVisitor *visitor);

/* For a new world, which is on top of the stack. */
void inspect_add_world(lua_State *L, const void *core);
