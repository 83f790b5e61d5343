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

typedef struct Relay {
    uint64_t layers;
    OutlineVisitor *visit;
    void *context;
} Relay;

static void relay_outline(void *context, const DrawnOutline *drawn) {
    const Relay *relay = context;
    if (drawn->sensor || !(relay->layers >> drawn->layer & 1)) return;
    bool is_round =
        drawn->radius > 0 && !vec2_differ(drawn->points[0], drawn->points[drawn->count - 1]);
    relay->visit(relay->context, &(BodyOutline){drawn->points, is_round ? 1 : drawn->count,
                                                drawn->radius, drawn->kind == SHAPE_CHAIN});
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
    Relay relay = {filter.layers, visit, context};
    for (uint32_t i = 0; i < near.count; i++)
        body_visit_outlines(world, near.ids[i], host_of(L)->alpha, relay_outline, &relay);
}
