/* The outlines of a world's bodies as they are drawn, for the shadows of rt.gfx.lights. */
#pragma once

#include "core/vec2.h"

#include <lua.h>

/* In the world's pixels. A circle is one point and a radius, and a capsule is two. A polygon is its
 * corners, in either winding. A chain is `open`. */
typedef struct BodyOutline {
    const Vec2 *points;
    int count;
    double radius;
    bool open;
} BodyOutline;

typedef void OutlineVisitor(void *context, const BodyOutline *outline);

bool is_world(lua_State *L, int index);

/* Visits every shape that is no sensor and lies near the box from `low` to `high`, without changing
 * the world at `index`. At `ignore` is nil, or a list of the layers to leave out. `visit` must not
 * call Lua. */
void visit_outlines(lua_State *L, int index, int ignore, const char *where, Vec2 low, Vec2 high,
                    OutlineVisitor *visit, void *context);
