/* The points of a polygon or chain, which a game writes as {x1, y1, x2, y2, ...}. */
#pragma once

#include "bindings/physics/handle.h"

/* Checks the list at `index` and replaces it with a userdata that holds its points. This may run
 * the garbage collector, so it comes before any look at a world. */
void pack_points(lua_State *L, int index, const char *where);

/* Checks that the packed points on top of the stack suit `shape`, and makes `extras` point to them.
 * They stay valid for as long as the userdata is on the stack. */
void read_points(lua_State *L, ShapeKind shape, BodyExtras *extras, const char *where);
