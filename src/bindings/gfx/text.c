/* rt.gfx.text, rt.gfx.measure and rt.gfx.font */
#include "bindings/asset.h"
#include "bindings/gfx/gfx.h"
#include "bindings/host.h"
#include "render/text/layout.h"
#include "script/watchdog.h"

#include <lauxlib.h>

#define FONT "font"
#define LARGEST_SIZE 4096

typedef struct Text {
    const char *bytes;
    size_t length;
    TextStyle style;
    Color color;
} Text;

/* The text is the first argument, and its options are at `index`. */
static Text check_text(lua_State *L, int index, const char *where) {
    enum { COLOR, SIZE, WIDTH, ALIGN, FACE };
    static const char *const options[] = {"color", "size", "width", "align", "font", NULL};
    static const char *const aligns[] = {"left", "center", "right", NULL};
    if (!lua_isstring(L, 1)) fail_value(L, 1, where, "text", "a string or a number");
    Text text = {.style.size = 16, .color = WHITE};
    text.bytes = lua_tolstring(L, 1, &text.length);
    for (int option = first_option(L, index, where, options); option >= 0;
         option = next_option(L, index, where, options)) {
        const char *name = options[option];
        if (option == COLOR) text.color = check_color(L, -1, where, name);
        if (option == SIZE)
            text.style.size = (float)check_range(L, -1, where, name, 0, LARGEST_SIZE);
        if (option == WIDTH) text.style.width = (float)check_size(L, -1, where, name);
        if (option == ALIGN) text.style.align = (Align)check_choice(L, -1, where, name, aligns);
        if (option == FACE)
            text.style.font = check_asset(L, -1, where, name, FONT, "a font from rt.gfx.font");
    }
    return text;
}

static int l_text(lua_State *L) {
    const char *where = "rt.gfx.text";
    DrawList *draw_list = check_draw_list(L, where);
    Text text = check_text(L, 4, where);
    double x = check_number(L, 2, where, "x"), y = check_number(L, 3, where, "y");
    draw_list_text(draw_list, text.bytes, text.length, (Vec2){x, y}, text.style, text.color);
    return 0;
}

static int l_measure(lua_State *L) {
    const char *where = "rt.gfx.measure";
    Text text = check_text(L, 2, where);
    if (text.length > DRAW_LIST_TEXT_LIMIT) fail(L, where, "'text' has more than a million bytes");
    watchdog_shield();
    Vec2 size = text_layout_measure(&host_of(L)->fonts, text.style, text.bytes, text.length);
    watchdog_unshield();
    lua_pushnumber(L, size.x);
    lua_pushnumber(L, size.y);
    return 2;
}

static int l_font(lua_State *L) {
    push_asset(L, check_asset_path(L, 1, "rt.gfx.font", &font_asset, 0), FONT);
    return 1;
}

void open_gfx_text(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"text", l_text}, {"measure", l_measure}, {"font", l_font}, {0}};
    luaL_setfuncs(L, functions, 0);
    luaL_newmetatable(L, FONT);
    lua_pushboolean(L, false);
    lua_setfield(L, -2, "__metatable");
    lua_pop(L, 1);
}
