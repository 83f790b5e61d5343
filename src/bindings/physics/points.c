#include "bindings/physics/points.h"

#include "bindings/args.h"

void read_points(lua_State *L, Fields *fields, const char *where) {
    static const char *const faults[] = {
        [POLYGON_FLAT] = "has no area",
        [POLYGON_CROSSED] = "crosses itself; list its corners in order",
        [POLYGON_CONCAVE] = "is concave; split it into convex ones",
    };
    if (!lua_istable(L, -1)) fail_value(L, -1, where, "points", "a list {x1, y1, x2, y2, ...}");
    size_t length = lua_rawlen(L, -1);
    if (length / 2 > POINT_LIMIT) {
        fail(L, where, "'points' has %zu points, but a polygon can have only %d", length / 2,
             POINT_LIMIT);
    }
    for (size_t i = 0; i < length; i++) {
        if (lua_rawgeti(L, -1, (lua_Integer)i + 1) == LUA_TTABLE)
            fail(L, where, "'points' must be one flat list {x1, y1, x2, y2, ...}");
        double number = check_number(L, -1, where, "points");
        if (i / 2 < POINT_LIMIT)
            *(i % 2 ? &fields->points[i / 2].y : &fields->points[i / 2].x) = number;
        lua_pop(L, 1);
    }
    if (length % 2) fail(L, where, "'points' has %zu numbers, but needs a y for each x", length);
    if (length < 6) fail(L, where, "'points' must have at least 3 points, not %zu", length / 2);
    fields->extras.point_count = (int)length / 2;
    PolygonFault fault = polygon_fault(fields->points, fields->extras.point_count);
    if (fault != POLYGON_SOUND) fail(L, where, "the polygon of 'points' %s", faults[fault]);
}

void push_points(lua_State *L, const BodyDef *def) {
    if (def->shape != SHAPE_POLYGON) {
        lua_pushnil(L);
        return;
    }
    Fields fields;
    fields_copy(&fields, def);
    lua_createtable(L, 2 * fields.extras.point_count, 0);
    for (lua_Integer i = 0; i < fields.extras.point_count; i++) {
        lua_pushnumber(L, fields.points[i].x);
        lua_rawseti(L, -2, 2 * i + 1);
        lua_pushnumber(L, fields.points[i].y);
        lua_rawseti(L, -2, 2 * i + 2);
    }
}
