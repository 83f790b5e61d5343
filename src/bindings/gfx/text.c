/* rt.gfx.text, rt.gfx.measure and rt.gfx.font */
#include "bindings/gfx/text.h"
#include "bindings/asset.h"
#include "bindings/gfx/gfx.h"
#include "bindings/host.h"
#include "render/text/layout.h"
#include "script/watchdog.h"

#include <lauxlib.h>
#include <string.h>

#define FONT "font"
#define LARGEST_SIZE 4096

typedef struct TextCall {
    Text text;
    double angle, alpha, reveal;
} TextCall;

// clang-format off
enum { COLOR, SIZE, WIDTH, ALIGN, FACE, ANGLE, ALPHA, OUTLINE, OUTLINE_WIDTH, SHADOW, SHADOW_X,
       SHADOW_Y, LEADING, REVEAL, DIRECTION, LANGUAGE };
static const char *const options[] = {
    "color", "size", "width", "align", "font", "angle", "alpha", "outline", "outline_width",
    "shadow", "shadow_x", "shadow_y", "line_height", "reveal", "direction", "language", NULL};
// clang-format on

static void check_language(lua_State *L, const char *where, TextStyle *style) {
    const char *tag = check_string(L, -1, where, "language");
    size_t length = lua_rawlen(L, -1);
    if (length < 2 || length >= sizeof style->language ||
        strspn(tag, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_") != length) {
        fail_value(L, -1, where, "language", "a tag such as \"tr\" or \"zh-TW\"");
    }
    memcpy(style->language, tag, length);
}

static void check_fonts(lua_State *L, const char *where, TextStyle *style) {
    const char *expected = "a font from rt.gfx.font";
    if (!lua_istable(L, -1)) {
        style->fonts[0] = check_asset(L, -1, where, "font", FONT, expected);
        return;
    }
    lua_Unsigned count = lua_rawlen(L, -1);
    if (count < 1 || count > TEXT_MOST_FONTS)
        fail(L, where, "'font' must be a font, or a list of 1 to %d", TEXT_MOST_FONTS);
    for (int i = 0; i < (int)count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, -1, i + 1);
        style->fonts[i] = check_asset(L, -1, where, "font", FONT, expected);
    }
}

/* A tween that ends at 0 may pass it, so a negative length counts as 0. */
static float check_length(lua_State *L, const char *where, const char *name) {
    bool negative = check_number(L, -1, where, name) < 0;
    return negative ? 0 : (float)check_range(L, -1, where, name, 0, LARGEST_SIZE);
}

/* Its value is on top of the stack. */
static void check_option(lua_State *L, const char *where, int option, TextCall *call) {
    static const char *const aligns[] = {"left", "center", "right", NULL};
    static const char *const directions[] = {"auto", "ltr", "rtl", NULL};
    const char *name = options[option];
    Text *text = &call->text;
    TextStyle *style = &text->style;
    switch (option) {
    case COLOR:
    case OUTLINE:
    case SHADOW:
        *(option == COLOR     ? &text->color
          : option == OUTLINE ? &text->outline
                              : &text->shadow) = check_color(L, -1, where, name);
        break;
    case SIZE:
    case OUTLINE_WIDTH:
        *(option == SIZE ? &style->size : &text->outline_width) = check_length(L, where, name);
        break;
    case SHADOW_X:
    case SHADOW_Y:
        *(option == SHADOW_X ? &text->shadow_x : &text->shadow_y) =
            (float)check_range(L, -1, where, name, -LARGEST_SIZE, LARGEST_SIZE);
        break;
    case WIDTH:
        style->width = (float)check_number(L, -1, where, name);
        break;
    case ALIGN:
        style->align = (Align)check_choice(L, -1, where, name, aligns);
        break;
    case FACE:
        check_fonts(L, where, style);
        break;
    case ANGLE:
    case REVEAL:
        *(option == ANGLE ? &call->angle : &call->reveal) = check_number(L, -1, where, name);
        break;
    case ALPHA: /* A fade may overshoot a little, as in a colour. */
        call->alpha = fmin(fmax(check_range(L, -1, where, name, -1, 2), 0), 1);
        break;
    case LEADING:
        style->line_height = (float)check_range(L, -1, where, name, 0.1, 10);
        break;
    case DIRECTION:
        style->direction = (Direction)check_choice(L, -1, where, name, directions);
        break;
    default:
        check_language(L, where, style);
        break;
    }
}

static TextCall check_text_options(lua_State *L, int index, const char *where) {
    TextCall call = {.text.color = WHITE, .alpha = 1, .reveal = INFINITY};
    unsigned given = 0;
    for (int option = first_option(L, index, where, options); option >= 0;
         option = next_option(L, index, where, options)) {
        check_option(L, where, option, &call);
        given |= 1U << option;
    }
    Text *text = &call.text;
    TextStyle *style = &text->style;
    if (!(given & 1U << SIZE)) {
        AssetId first = style->fonts[0];
        const Face *face = first ? assets_at(host_of(L)->assets, first)->data : NULL;
        style->size = face ? face->natural_size : DEFAULT_TEXT_SIZE;
    }
    if (style->width < 0) style->size = style->width = 0;
    if (!(given & 1U << ALIGN) && style->width > 0) style->align = ALIGN_START;
    float stroke = style->size < 24 ? 1 : roundf(style->size / 16);
    if (!(given & 1U << OUTLINE_WIDTH)) text->outline_width = stroke;
    if (!(given & 1U << SHADOW_X)) text->shadow_x = stroke;
    if (!(given & 1U << SHADOW_Y)) text->shadow_y = stroke;
    return call;
}

/* Replaces the span on top of the stack by its text, and returns its colour. */
static Color unwrap_span(lua_State *L, const char *where, int number, Color color) {
    if (lua_istable(L, -1)) {
        static const char *const fields[] = {"color", NULL};
        for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
            bool named = lua_type(L, -2) == LUA_TSTRING;
            if (named && strcmp(lua_tostring(L, -2), "color") == 0) {
                color = check_color(L, -1, where, "color");
            } else if (named) {
                fail_unknown(L, -2, where, "option of a span", fields);
            } else if (!lua_isinteger(L, -2) || lua_tointeger(L, -2) != 1) {
                fail(L, where, "span %d must look like { \"gold\", color = \"#fc0\" }", number);
            }
        }
        lua_rawgeti(L, -1, 1);
        lua_remove(L, -2);
    }
    if (!lua_isstring(L, -1))
        fail(L, where, "span %d must be a string, or look like { \"gold\", color = \"#fc0\" }",
             number);
    return color;
}

/* Joins the list that is the first argument. Leaves the spans and the joined text on the stack, for
 * the collector to own. */
static void join_spans(lua_State *L, const char *where, Text *text) {
    lua_Unsigned count = lua_rawlen(L, 1);
    if (count > TEXT_MOST_BYTES) fail(L, where, "'text' has more than a million spans");
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
        if (!lua_isinteger(L, -2))
            fail(L, where,
                 "'text' must be a list of spans, such as { { \"gold\", color = \"#fc0\" } }");
    }
    TextSpan *spans = lua_newuserdatauv(L, count * sizeof *spans, 0);
    luaL_Buffer joined;
    luaL_buffinit(L, &joined);
    for (int i = 0; i < (int)count && luaL_bufflen(&joined) <= TEXT_MOST_BYTES; i++) {
        lua_rawgeti(L, 1, i + 1);
        Color color = unwrap_span(L, where, i + 1, text->color);
        luaL_addvalue(&joined);
        spans[text->span_count++] = (TextSpan){(uint32_t)luaL_bufflen(&joined), color};
    }
    luaL_pushresult(&joined);
    text->spans = spans;
}

/* The text is the first argument, and its options are at `index`. */
static TextCall check_text(lua_State *L, int index, const char *where) {
    bool has_spans = lua_istable(L, 1);
    if (!has_spans && !lua_isstring(L, 1)) fail_value(L, 1, where, "text", "a string or a number");
    TextCall call = check_text_options(L, index, where);
    if (has_spans) join_spans(L, where, &call.text);
    size_t length;
    call.text.bytes = lua_tolstring(L, has_spans ? -1 : 1, &length);
    call.text.length = length > TEXT_MOST_BYTES ? TEXT_MOST_BYTES + 1 : (uint32_t)length;
    return call;
}

/* How many bytes follow the first `count` characters. */
static uint32_t bytes_after(const Text *text, double count) {
    if (count >= text->length) return 0;
    const char *at = text->bytes, *end = at + text->length;
    for (int left = (int)fmax(count, 0); left > 0 && at < end; left--) utf8_next(&at, end);
    return (uint32_t)(end - at);
}

static int l_text(lua_State *L) {
    const char *where = "rt.gfx.text";
    DrawList *draw_list = check_draw_list(L, where);
    lua_settop(L, 4);
    TextCall call = check_text(L, 4, where);
    Vec2 at = {check_number(L, 2, where, "x"), check_number(L, 3, where, "y")};
    call.text.hidden = bytes_after(&call.text, call.reveal);
    draw_list_text(draw_list, &call.text, at, call.angle,
                   (Color){255, 255, 255, (uint8_t)lround(255 * call.alpha)});
    return 0;
}

static int l_measure(lua_State *L) {
    const char *where = "rt.gfx.measure";
    Text text = check_text(L, 2, where).text;
    if (text.length > TEXT_MOST_BYTES) fail(L, where, "'text' has more than a million bytes");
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
