/* The names of a world's layers and bodies. Each `index` is the stack index of the world, or of any
 * body in it. Only `push_layers` can run the garbage collector. */
#pragma once

#include "bindings/physics/handle.h"

/* The bit of the layer named on top of the stack. A new name is added if `add`, else gives 0. */
uint64_t read_layer(lua_State *L, int index, bool add, const char *where, const char *name);

/* Likewise, for a list of names. */
uint64_t read_layers(lua_State *L, int index, bool add, const char *where, const char *name);

/* Pushes the list of the names of `layers`, sorted. */
void push_layers(lua_State *L, int index, uint64_t layers);

/* Enters the body at `index` under its name, if it has one, or takes it out. */
void add_name(lua_State *L, int index);
void drop_name(lua_State *L, int index);

/* Pops a string or nil, and makes it the name of the body at `index`. */
void rename_body(lua_State *L, int index);

/* To be called when the creation order changes. */
void forget_oldest_names(lua_State *L, int index);

/* The oldest body with the name on top of the stack, or NO_BODY. */
BodyId find_named(lua_State *L, int index, World *world);
