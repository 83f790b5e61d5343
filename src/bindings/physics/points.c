#include "bindings/physics/points.h"

#include "bindings/args.h"
#include "core/polygon.h"

void pack_points(lua_State *L, int index, const char *where) {
    index = lua_absindex(L, index);
    if (!lua_istable(L, index))
        fail_value(L, index, where, "points", "a list {x1, y1, x2, y2, ...}");
    size_t length = lua_rawlen(L, index);
    double *numbers = lua_newuserdatauv(L, length * sizeof *numbers, 0);
    for (size_t i = 0; i < length; i++) {
        if (lua_rawgeti(L, index, (lua_Integer)i + 1) == LUA_TTABLE)
            fail(L, where, "'points' must be one flat list {x1, y1, x2, y2, ...}");
        numbers[i] = check_number(L, -1, where, "points");
        lua_pop(L, 1);
    }
    if (length % 2) fail(L, where, "'points' has %zu numbers, but needs a y for each x", length);
    lua_replace(L, index);
}

static void check_polygon(lua_State *L, const Vec2 *points, size_t count, const char *where) {
    if (count < 3) fail(L, where, "'points' must have at least 3 points, not %zu", count);
    if (count > POLYGON_POINT_LIMIT)
        fail(L, where, "'points' has %zu points, but a polygon can have only %d", count,
             POLYGON_POINT_LIMIT);
    PolygonFault fault = polygon_fault(points, (int)count);
    if (fault == POLYGON_FLAT) fail(L, where, "the polygon of 'points' has no area");
    if (fault == POLYGON_CROSSED)
        fail(L, where, "the polygon of 'points' crosses itself; list its corners in order");
}

static void check_chain(lua_State *L, const Vec2 *points, size_t count, const char *where) {
    if (count < 2) fail(L, where, "'points' must have at least 2 points, not %zu", count);
    for (size_t i = 1; i < count; i++) {
        if (vec2_distance(points[0], points[i]) >= SMALLEST_SIZE) return;
    }
    fail(L, where, "the chain of 'points' has no length");
}

void read_points(lua_State *L, ShapeKind shape, BodyExtras *extras, const char *where) {
    const Vec2 *points = lua_touserdata(L, -1);
    size_t count = lua_rawlen(L, -1) / sizeof *points;
    (shape == SHAPE_CHAIN ? check_chain : check_polygon)(L, points, count, where);
    extras->points = points;
    extras->point_count = (int)count;
}
