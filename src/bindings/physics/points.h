/* A polygon's points, as a game writes them: {x1, y1, x2, y2, ...}. */
#pragma once

#include "bindings/physics/handle.h"

/* Checks the list on top of the stack, and makes it the points of `fields`. */
void read_points(lua_State *L, Fields *fields, const char *where);
void push_points(lua_State *L, const BodyDef *def);
