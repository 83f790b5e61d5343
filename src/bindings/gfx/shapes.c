/* A size that is zero or negative draws nothing and is no error, since a health bar or a shrinking
 * ring easily overshoots. */
#include "bindings/gfx/shapes.h"

#include "bindings/gfx/gfx.h"
#include "bindings/gfx/gradient.h"
#include "bindings/quick.h"

#include <lauxlib.h>

static Vec2 check_point(lua_State *L, int index, const char *where, const char *x, const char *y) {
    Vec2 point = {quick_number(L, index, where, x), 0};
    point.y = quick_number(L, index + 1, where, y);
    return point;
}

static double optional_thickness(lua_State *L, int index, const char *where, double fallback) {
    return quick_is_nil(L, index) ? fallback : quick_number(L, index, where, "thickness");
}

static Area area_around(Vec2 centre, Vec2 reach) {
    return (Area){centre.x - reach.x, centre.y - reach.y, centre.x + reach.x, centre.y + reach.y};
}

static int l_clear(lua_State *L) {
    const char *where = "rt.gfx.clear";
    DrawList *draw_list = check_draw_list(L, where);
    draw_list_clear(draw_list,
                    lua_isnoneornil(L, 1) ? (Color){0} : check_color(L, 1, where, "color"));
    return 0;
}

static int l_rect(lua_State *L) {
    const char *where = "rt.gfx.rect";
    DrawList *draw_list = check_draw_list(L, where);
    Vec2 at = check_point(L, 1, where, "x", "y"), size = check_point(L, 3, where, "w", "h");
    Paint paint;
    check_paint(L, 5, where, &paint);
    double thickness = optional_thickness(L, 6, where, INFINITY);
    paint_begin(draw_list, &paint, (Area){at.x, at.y, at.x + size.x, at.y + size.y});
    draw_list_frame(draw_list, at.x, at.y, size.x, size.y, thickness, paint.color);
    paint_end(draw_list, &paint);
    return 0;
}

static int l_rounded_rect(lua_State *L) {
    const char *where = "rt.gfx.rounded_rect";
    DrawList *draw_list = check_draw_list(L, where);
    Vec2 at = check_point(L, 1, where, "x", "y"), size = check_point(L, 3, where, "w", "h");
    double radius = check_number(L, 5, where, "r");
    Paint paint;
    check_paint(L, 6, where, &paint);
    double thickness = optional_thickness(L, 7, where, INFINITY);
    Area area = {at.x, at.y, at.x + size.x, at.y + size.y};
    paint_begin(draw_list, &paint, area);
    draw_list_rounded_rect(draw_list, area, radius, thickness, paint.color);
    paint_end(draw_list, &paint);
    return 0;
}

static int l_circle(lua_State *L) {
    const char *where = "rt.gfx.circle";
    DrawList *draw_list = check_draw_list(L, where);
    Vec2 at = check_point(L, 1, where, "x", "y");
    double r = quick_number(L, 3, where, "r");
    Paint paint;
    check_paint(L, 4, where, &paint);
    double thickness = optional_thickness(L, 5, where, r);
    paint_begin(draw_list, &paint, area_around(at, (Vec2){r, r}));
    draw_list_ring(draw_list, at.x, at.y, r, thickness, paint.color);
    paint_end(draw_list, &paint);
    return 0;
}

static int l_ellipse(lua_State *L) {
    const char *where = "rt.gfx.ellipse";
    DrawList *draw_list = check_draw_list(L, where);
    Vec2 at = check_point(L, 1, where, "x", "y"), radii = check_point(L, 3, where, "rx", "ry");
    Paint paint;
    check_paint(L, 5, where, &paint);
    double thickness = optional_thickness(L, 6, where, INFINITY);
    paint_begin(draw_list, &paint, area_around(at, radii));
    draw_list_ellipse(draw_list, at, radii, thickness, paint.color);
    paint_end(draw_list, &paint);
    return 0;
}

static int l_arc(lua_State *L) {
    const char *where = "rt.gfx.arc";
    DrawList *draw_list = check_draw_list(L, where);
    Vec2 at = check_point(L, 1, where, "x", "y");
    double r = quick_number(L, 3, where, "r");
    Vec2 angles = check_point(L, 4, where, "from", "to");
    Paint paint;
    check_paint(L, 6, where, &paint);
    double thickness = optional_thickness(L, 7, where, INFINITY);
    paint_begin(draw_list, &paint, area_around(at, (Vec2){r, r}));
    draw_list_arc(draw_list, at, r, angles.x, angles.y, thickness, paint.color);
    paint_end(draw_list, &paint);
    return 0;
}

/* The bounds of a line that is `thickness` thick. */
static Area bounds_of(const Vec2 *points, int count, double thickness) {
    Area area = NO_AREA;
    for (int i = 0; i < count; i++) area = area_including(area, points[i]);
    double margin = thickness / 2;
    return (Area){area.left - margin, area.top - margin, area.right + margin, area.bottom + margin};
}

static int l_line(lua_State *L) {
    const char *where = "rt.gfx.line";
    DrawList *draw_list = check_draw_list(L, where);
    Vec2 ends[2];
    ends[0] = check_point(L, 1, where, "x1", "y1");
    ends[1] = check_point(L, 3, where, "x2", "y2");
    Paint paint;
    check_paint(L, 5, where, &paint);
    double thickness = optional_thickness(L, 6, where, 1);
    paint_begin(draw_list, &paint, bounds_of(ends, 2, thickness));
    draw_list_line(draw_list, ends[0], ends[1], thickness, paint.color);
    paint_end(draw_list, &paint);
    return 0;
}

/* Reads the first argument, and returns how many points it has. */
static int check_points(lua_State *L, const char *where, int fewest,
                        Vec2 points[static POLYGON_MOST_POINTS]) {
    if (!lua_istable(L, 1)) fail_value(L, 1, where, "points", "a list of x, y, x, y and so on");
    lua_Unsigned length = lua_rawlen(L, 1);
    if (length % 2 || length < 2 * (lua_Unsigned)fewest || length / 2 > POLYGON_MOST_POINTS) {
        fail(L, where, "'points' must hold an x and a y for each of %d to %d points", fewest,
             POLYGON_MOST_POINTS);
    }
    int count = (int)length / 2, top = lua_gettop(L);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, 1, 2 * (lua_Integer)i + 1);
        lua_rawgeti(L, 1, 2 * (lua_Integer)i + 2);
        points[i] = check_point(L, top + 1, where, "points", "points");
        lua_pop(L, 2);
    }
    return count;
}

static int l_polygon(lua_State *L) {
    const char *where = "rt.gfx.polygon";
    DrawList *draw_list = check_draw_list(L, where);
    Vec2 points[POLYGON_MOST_POINTS];
    int count = check_points(L, where, 3, points);
    Paint paint;
    check_paint(L, 2, where, &paint);
    double thickness = optional_thickness(L, 3, where, 0);
    if (thickness <= 0 && !lua_isnoneornil(L, 3)) return 0;
    paint_begin(draw_list, &paint, bounds_of(points, count, thickness));
    if (paint.is_gradient && thickness > 0) {
        /* A gradient may be translucent, so the outline must not overlap itself. */
        draw_list_polyline(draw_list, points, count, true, thickness, paint.color);
    } else {
        draw_list_polygon(draw_list, points, count, thickness, paint.color);
    }
    paint_end(draw_list, &paint);
    return 0;
}

static int l_polyline(lua_State *L) {
    const char *where = "rt.gfx.polyline";
    DrawList *draw_list = check_draw_list(L, where);
    Vec2 points[POLYGON_MOST_POINTS];
    int count = check_points(L, where, 0, points); /* A trail starts empty. */
    Paint paint;
    check_paint(L, 2, where, &paint);
    double thickness = optional_thickness(L, 3, where, 1);
    if (count == 0) return 0;
    paint_begin(draw_list, &paint, bounds_of(points, count, thickness));
    draw_list_polyline(draw_list, points, count, false, thickness, paint.color);
    paint_end(draw_list, &paint);
    return 0;
}

void open_gfx_shapes(lua_State *L) {
    static const luaL_Reg functions[] = {{"clear", l_clear},
                                         {"rect", l_rect},
                                         {"rounded_rect", l_rounded_rect},
                                         {"circle", l_circle},
                                         {"ellipse", l_ellipse},
                                         {"arc", l_arc},
                                         {"line", l_line},
                                         {"polygon", l_polygon},
                                         {"polyline", l_polyline},
                                         {0}};
    luaL_setfuncs(L, functions, 0);
}
