/* rt.gfx */
#include "bindings/args.h"
#include "bindings/modules.h"

#include <lauxlib.h>

#define WHITE ((Color){255, 255, 255, 255})

static Color optional_color(lua_State *L, int index, const char *where) {
    return lua_isnoneornil(L, index) ? WHITE : check_color(L, index, where, "color");
}

static double check_size(lua_State *L, int index, const char *where, const char *name) {
    return check_range(L, index, where, name, 0, NUMBER_LIMIT);
}

static int l_clear(lua_State *L) {
    const char *where = "rt.gfx.clear";
    Canvas *canvas = check_canvas(L, where);
    canvas_clear(canvas,
                 lua_isnoneornil(L, 1) ? (Color){.a = 255} : check_color(L, 1, where, "color"));
    return 0;
}

static int l_rect(lua_State *L) {
    const char *where = "rt.gfx.rect";
    Canvas *canvas = check_canvas(L, where);
    double x = check_number(L, 1, where, "x"), y = check_number(L, 2, where, "y");
    double w = check_size(L, 3, where, "w"), h = check_size(L, 4, where, "h");
    Color color = optional_color(L, 5, where);
    if (lua_isnoneornil(L, 6)) {
        canvas_rect(canvas, x, y, w, h, color);
    } else {
        canvas_frame(canvas, x, y, w, h, check_size(L, 6, where, "thickness"), color);
    }
    return 0;
}

static int l_circle(lua_State *L) {
    const char *where = "rt.gfx.circle";
    Canvas *canvas = check_canvas(L, where);
    double x = check_number(L, 1, where, "x"), y = check_number(L, 2, where, "y");
    double r = check_size(L, 3, where, "r");
    Color color = optional_color(L, 4, where);
    double thickness = lua_isnoneornil(L, 5) ? r : check_size(L, 5, where, "thickness");
    canvas_ring(canvas, x, y, r, thickness, color);
    return 0;
}

static int l_line(lua_State *L) {
    const char *where = "rt.gfx.line";
    Canvas *canvas = check_canvas(L, where);
    double x1 = check_number(L, 1, where, "x1"), y1 = check_number(L, 2, where, "y1");
    double x2 = check_number(L, 3, where, "x2"), y2 = check_number(L, 4, where, "y2");
    Color color = optional_color(L, 5, where);
    double thickness = lua_isnoneornil(L, 6) ? 1 : check_size(L, 6, where, "thickness");
    canvas_line(canvas, (Vec2){x1, y1}, (Vec2){x2, y2}, thickness, color);
    return 0;
}

static int l_text(lua_State *L) {
    static const char *const options[] = {"color", "size", "width", "align", NULL};
    static const char *const aligns[] = {"left", "center", "right", NULL};
    const char *where = "rt.gfx.text";
    Canvas *canvas = check_canvas(L, where);
    if (!lua_isstring(L, 1)) fail_value(L, 1, where, "text", "a string or a number");
    double x = check_number(L, 2, where, "x"), y = check_number(L, 3, where, "y");
    TextStyle style = {.size = 16};
    Color color = WHITE;
    if (!lua_isnoneornil(L, 4)) {
        check_options(L, 4, where, options);
        if (push_option(L, 4, "color")) color = check_color(L, -1, where, "color");
        if (push_option(L, 4, "size"))
            style.size = (float)check_range(L, -1, where, "size", 0, 4096);
        if (push_option(L, 4, "width")) style.width = (float)check_size(L, -1, where, "width");
        if (push_option(L, 4, "align"))
            style.align = (Align)check_choice(L, -1, where, "align", aligns);
    }
    size_t length;
    const char *text = lua_tolstring(L, 1, &length);
    canvas_text(canvas, text, length, (Vec2){x, y}, style, color);
    return 0;
}

void open_gfx(lua_State *L) {
    static const luaL_Reg functions[] = {{"clear", l_clear}, {"rect", l_rect}, {"circle", l_circle},
                                         {"line", l_line},   {"text", l_text}, {0}};
    lua_newtable(L);
    luaL_setfuncs(L, functions, 0);
}
