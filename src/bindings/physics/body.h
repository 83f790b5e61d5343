/* A body's methods, and how it joins and leaves a world. */
#pragma once

#include "bindings/physics/handle.h"

extern const luaL_Reg body_methods[], body_metamethods[];

/* Pushes a body that is in no world yet. */
void push_new_body(lua_State *L);

/* Pushes a userdata for `detach_body` to keep a body's fields in. */
void push_remains(lua_State *L);

/* Gives the body at `index`, which is in no world, a place in the world at `world_index`. */
void attach_body(lua_State *L, int index, int world_index, const BodyDef *def, const char *where);

/* Takes the body at `index` out of its world. `remains` is the index of a `push_remains` value. */
void detach_body(lua_State *L, int index, int remains);

/* Lets go of the removed bodies that no event names. `index` is as for `push_body`. */
void release_bodies(lua_State *L, int index, World *world);
