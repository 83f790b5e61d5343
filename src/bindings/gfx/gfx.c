/* rt.gfx: shapes, and the state that drawing has. */
#include "bindings/gfx/gfx.h"
#include "bindings/config.h"
#include "bindings/gfx/open.h"
#include "bindings/host.h"

#include <lauxlib.h>

static Color optional_color(lua_State *L, int index, const char *where) {
    return lua_isnoneornil(L, index) ? WHITE : check_color(L, index, where, "color");
}

static int l_clear(lua_State *L) {
    const char *where = "rt.gfx.clear";
    DrawList *draw_list = check_draw_list(L, where);
    draw_list_clear(draw_list,
                    lua_isnoneornil(L, 1) ? (Color){.a = 255} : check_color(L, 1, where, "color"));
    return 0;
}

static int l_rect(lua_State *L) {
    const char *where = "rt.gfx.rect";
    DrawList *draw_list = check_draw_list(L, where);
    double x = check_number(L, 1, where, "x"), y = check_number(L, 2, where, "y");
    double w = check_size(L, 3, where, "w"), h = check_size(L, 4, where, "h");
    Color color = optional_color(L, 5, where);
    if (lua_isnoneornil(L, 6)) {
        draw_list_rect(draw_list, x, y, w, h, color);
    } else {
        draw_list_frame(draw_list, x, y, w, h, check_size(L, 6, where, "thickness"), color);
    }
    return 0;
}

static int l_circle(lua_State *L) {
    const char *where = "rt.gfx.circle";
    DrawList *draw_list = check_draw_list(L, where);
    double x = check_number(L, 1, where, "x"), y = check_number(L, 2, where, "y");
    double r = check_size(L, 3, where, "r");
    Color color = optional_color(L, 4, where);
    double thickness = lua_isnoneornil(L, 5) ? r : check_size(L, 5, where, "thickness");
    draw_list_ring(draw_list, x, y, r, thickness, color);
    return 0;
}

static int l_line(lua_State *L) {
    const char *where = "rt.gfx.line";
    DrawList *draw_list = check_draw_list(L, where);
    double x1 = check_number(L, 1, where, "x1"), y1 = check_number(L, 2, where, "y1");
    double x2 = check_number(L, 3, where, "x2"), y2 = check_number(L, 4, where, "y2");
    Color color = optional_color(L, 5, where);
    double thickness = lua_isnoneornil(L, 6) ? 1 : check_size(L, 6, where, "thickness");
    draw_list_line(draw_list, (Vec2){x1, y1}, (Vec2){x2, y2}, thickness, color);
    return 0;
}

static int l_polygon(lua_State *L) {
    const char *where = "rt.gfx.polygon";
    DrawList *draw_list = check_draw_list(L, where);
    if (!lua_istable(L, 1)) fail_value(L, 1, where, "points", "a list of x, y, x, y and so on");
    lua_Unsigned length = lua_rawlen(L, 1);
    if (length % 2 || length < 6 || length / 2 > POLYGON_MOST_POINTS) {
        fail(L, where, "'points' must hold an x and a y for each of 3 to %d points",
             POLYGON_MOST_POINTS);
    }
    Vec2 points[POLYGON_MOST_POINTS];
    int count = (int)length / 2;
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, 1, 2 * (lua_Integer)i + 1);
        lua_rawgeti(L, 1, 2 * (lua_Integer)i + 2);
        points[i] =
            (Vec2){check_number(L, -2, where, "points"), check_number(L, -1, where, "points")};
        lua_pop(L, 2);
    }
    Color color = optional_color(L, 2, where);
    bool filled = lua_isnoneornil(L, 3);
    double thickness = filled ? 0 : check_size(L, 3, where, "thickness");
    if (filled || thickness > 0) draw_list_polygon(draw_list, points, count, thickness, color);
    return 0;
}

static int l_clip(lua_State *L) {
    const char *where = "rt.gfx.clip";
    DrawList *draw_list = check_draw_list(L, where);
    Area area = {0, 0, draw_list->width, draw_list->height};
    if (!lua_isnoneornil(L, 1)) {
        area.left = check_number(L, 1, where, "x");
        area.top = check_number(L, 2, where, "y");
        area.right = area.left + check_size(L, 3, where, "w");
        area.bottom = area.top + check_size(L, 4, where, "h");
    }
    draw_list_clip(draw_list, area);
    return 0;
}

Blend check_blend(lua_State *L, int index, const char *where, const char *name) {
    static const char *const blends[] = {"alpha", "add", "multiply", NULL};
    return (Blend)check_choice(L, index, where, name, blends);
}

static int l_blend(lua_State *L) {
    const char *where = "rt.gfx.blend";
    DrawList *draw_list = check_draw_list(L, where);
    draw_list->blend = lua_isnoneornil(L, 1) ? BLEND_ALPHA : check_blend(L, 1, where, "mode");
    return 0;
}

static int l_size(lua_State *L) {
    Config config = config_read(L, "");
    lua_pushinteger(L, config.width);
    lua_pushinteger(L, config.height);
    return 2;
}

void open_gfx(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"clear", l_clear}, {"rect", l_rect},       {"circle", l_circle},
        {"line", l_line},   {"polygon", l_polygon}, {"clip", l_clip},
        {"blend", l_blend}, {"size", l_size},       {0}};
    lua_newtable(L);
    luaL_setfuncs(L, functions, 0);
    open_gfx_images(L);
    open_gfx_text(L);
}

static int l_look(lua_State *L) {
    View view = {{lua_tonumber(L, 2), lua_tonumber(L, 3)}, lua_tonumber(L, 4), lua_tonumber(L, 5)};
    draw_list_look(check_draw_list(L, lua_tostring(L, 1)), view);
    return 0;
}

static int l_frame(lua_State *L) {
    lua_pushnumber(L, host_of(L)->alpha);
    lua_pushnumber(L, 1 / config_read(L, "").tick_rate);
    return 2;
}

void open_host_gfx(lua_State *L) {
    static const luaL_Reg functions[] = {{"look", l_look}, {"frame", l_frame}, {0}};
    luaL_setfuncs(L, functions, 0);
    open_host_images(L);
}
