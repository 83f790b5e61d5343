#include "bindings/physics/outlines.h"

#include "bindings/host.h"
#include "bindings/physics/names.h"

#include <string.h>

/* A body is drawn up to one tick behind the place at which a query finds it. */
#define DRAWN_BEHIND 32

bool is_world(lua_State *L, int index) {
    if (lua_type(L, index) != LUA_TUSERDATA || luaL_getmetafield(L, index, "__name") == LUA_TNIL)
        return false;
    bool found = strcmp(lua_tostring(L, -1), "world") == 0;
    lua_pop(L, 1);
    return found;
}

void visit_outlines(lua_State *L, int index, int ignore, const char *where, Vec2 low, Vec2 high,
                    OutlineVisitor *visit, void *context) {
    Filter filter = {UINT64_MAX, false};
    if (!lua_isnil(L, ignore)) {
        lua_pushvalue(L, ignore);
        filter.layers &= ~read_layers(L, index, false, where, "ignore");
        lua_pop(L, 1);
    }
    World *world = ((const Handle *)lua_touserdata(L, index))->core->world;
    if (!world) return;
    Vec2 margin = {DRAWN_BEHIND, DRAWN_BEHIND}, corner = vec2_sub(low, margin);
    BodyList near =
        world_query_rect(world, corner, vec2_sub(vec2_add(high, margin), corner), filter);
    double alpha = host_of(L)->alpha;
    for (uint32_t i = 0; i < near.count; i++) {
        Vec2 points[POINT_LIMIT];
        BodyOutline outline = {points, .count = body_outline(world, near.ids[i], alpha, points)};
        if (outline.count == 0) {
            points[outline.count++] = body_draw_position(world, near.ids[i], alpha);
            outline.radius = body_def(world, near.ids[i])->size.x;
        }
        visit(context, &outline);
    }
}
