#include "bindings/args.h"

#include "bindings/host.h"
#include "core/assert.h"
#include "core/text.h"

#include <lauxlib.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The most field names that are compared with a misspelt one. */
#define MOST_FIELDS 64

/* The stack level of the game's code that made the call. It skips the parts of `rt` that are
 * written in Lua, so that an error never points into the runtime's own files. */
static int game_level(lua_State *L) {
    lua_Debug frame;
    int level = 1;
    while (lua_getstack(L, level, &frame) && lua_getinfo(L, "S", &frame) &&
           strncmp(frame.source, RUNTIME_CHUNK, strlen(RUNTIME_CHUNK)) == 0) {
        level++;
    }
    return level;
}

void fail(lua_State *L, const char *where, const char *format, ...) {
    Error error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    luaL_where(L, game_level(L));
    lua_pushfstring(L, "%s%s: %s", lua_tostring(L, -1), where, error.message);
    lua_error(L);
    abort(); /* lua_error never returns, but is not declared so. */
}

void fail_value(lua_State *L, int index, const char *where, const char *name,
                const char *expected) {
    char found[80];
    int type = lua_type(L, index);
    if (type == LUA_TNUMBER && isnan(lua_tonumber(L, index))) {
        snprintf(found, sizeof found, "NaN");
    } else if (type == LUA_TNUMBER) {
        snprintf(found, sizeof found, "%.14g", lua_tonumber(L, index));
    } else if (type == LUA_TSTRING) {
        snprintf(found, sizeof found, "the string '%.40s'", lua_tostring(L, index));
    } else if (type == LUA_TBOOLEAN) {
        snprintf(found, sizeof found, "%s", lua_toboolean(L, index) ? "true" : "false");
    } else if (type <= LUA_TNIL) {
        snprintf(found, sizeof found, "nil");
    } else {
        snprintf(found, sizeof found, "a %s", lua_typename(L, type));
    }
    fail(L, where, "'%s' must be %s, not %s", name, expected, found);
}

void fail_unknown(lua_State *L, int index, const char *where, const char *kind,
                  const char *const *names) {
    if (lua_type(L, index) != LUA_TSTRING) {
        fail(L, where, "each %s needs a name, such as '%s'; found a %s key", kind, names[0],
             luaL_typename(L, index));
    }
    Suggestion suggestion = {.wrong = lua_tostring(L, index)};
    for (; *names; names++) suggestion_offer(&suggestion, *names);
    Error error;
    suggestion_explain(&suggestion, kind, &error);
    fail(L, where, "%s", error.message);
}

void fail_missing_field(lua_State *L, const char *where, const char *const *more) {
    const char *names[MOST_FIELDS + 1] = {0};
    int count = 0;
    for (; *more; more++) {
        ASSERT(count < MOST_FIELDS);
        names[count++] = *more;
    }
    luaL_checktype(L, 1, LUA_TTABLE);
    for (lua_pushnil(L); count < MOST_FIELDS && lua_next(L, 1); lua_pop(L, 1)) {
        if (lua_type(L, -2) == LUA_TSTRING) names[count++] = lua_tostring(L, -2);
    }
    fail_unknown(L, 2, where, "field", names);
}

static double check_any_number(lua_State *L, int index, const char *where, const char *name) {
    if (lua_type(L, index) != LUA_TNUMBER) fail_value(L, index, where, name, "a number");
    return lua_tonumber(L, index);
}

double check_number(lua_State *L, int index, const char *where, const char *name) {
    double value = check_any_number(L, index, where, name);
    if (!(fabs(value) <= NUMBER_LIMIT)) fail_value(L, index, where, name, "a number within ±1e12");
    return value;
}

double check_range(lua_State *L, int index, const char *where, const char *name, double low,
                   double high) {
    ASSERT(low <= high);
    double value = check_any_number(L, index, where, name);
    if (value >= low && value <= high) return value;
    char expected[80];
    snprintf(expected, sizeof expected, "from %g to %g", low, high);
    fail_value(L, index, where, name, expected);
}

double check_size(lua_State *L, int index, const char *where, const char *name) {
    return check_range(L, index, where, name, 0, NUMBER_LIMIT);
}

int check_whole(lua_State *L, int index, const char *where, const char *name, int low, int high) {
    double value = check_range(L, index, where, name, low, high);
    if (value != floor(value)) fail_value(L, index, where, name, "a whole number");
    return (int)value;
}

bool check_boolean(lua_State *L, int index, const char *where, const char *name) {
    if (!lua_isboolean(L, index)) fail_value(L, index, where, name, "true or false");
    return lua_toboolean(L, index);
}

const char *check_string(lua_State *L, int index, const char *where, const char *name) {
    if (lua_type(L, index) != LUA_TSTRING) fail_value(L, index, where, name, "a string");
    return lua_tostring(L, index);
}

static Color check_color_table(lua_State *L, int index, const char *where, const char *name) {
    uint8_t channels[4] = {0, 0, 0, 255};
    lua_Unsigned count = lua_rawlen(L, index);
    bool good = count == 3 || count == 4;
    for (int i = 0; good && i < (int)count; i++) {
        double value = lua_rawgeti(L, index, i + 1) == LUA_TNUMBER ? lua_tonumber(L, -1) : NAN;
        lua_pop(L, 1);
        /* A tween may overshoot a little, so values near the range are clamped. A value of 2 or
         * more probably means that the author counts from 0 to 255, so it is refused. */
        good = value > -1 && value < 2;
        if (good) channels[i] = (uint8_t)(fmin(fmax(value, 0), 1) * 255 + 0.5);
    }
    if (!good) fail(L, where, "'%s' must hold 3 or 4 numbers from 0 to 1", name);
    return (Color){channels[0], channels[1], channels[2], channels[3]};
}

Color check_color(lua_State *L, int index, const char *where, const char *name) {
    int type = lua_type(L, index);
    if (type == LUA_TTABLE) return check_color_table(L, index, where, name);
    Color color;
    if (type == LUA_TSTRING) {
        size_t length;
        const char *text = lua_tolstring(L, index, &length);
        if (color_parse(text, length, &color)) return color;
    }
    fail_value(L, index, where, name, "a colour such as \"#6b88a6\" or {0.2, 0.4, 1}");
}

static int find_name(lua_State *L, int index, const char *const *names) {
    if (lua_type(L, index) != LUA_TSTRING) return -1;
    size_t length;
    const char *text = lua_tolstring(L, index, &length);
    for (int i = 0; names[i]; i++) {
        if (names[i][0] == text[0] && strcmp(names[i], text) == 0 && strlen(text) == length)
            return i;
    }
    return -1;
}

int check_choice(lua_State *L, int index, const char *where, const char *name,
                 const char *const *names) {
    int found = find_name(L, index, names);
    if (found >= 0) return found;
    char expected[256] = "";
    for (int i = 0; names[i]; i++) {
        size_t used = strlen(expected);
        const char *joint = i == 0 ? "" : names[i + 1] ? ", " : " or ";
        snprintf(expected + used, sizeof expected - used, "%s'%s'", joint, names[i]);
    }
    fail_value(L, index, where, name, expected);
}

int next_option(lua_State *L, int index, const char *where, const char *const *names) {
    ASSERT(index > 0 && lua_istable(L, index));
    lua_pop(L, 1);
    if (!lua_next(L, index)) return -1;
    int found = find_name(L, -2, names);
    if (found < 0) fail_unknown(L, -2, where, "option", names);
    return found;
}

int first_option(lua_State *L, int index, const char *where, const char *const *names) {
    if (lua_isnoneornil(L, index)) return -1;
    if (!lua_istable(L, index)) fail_value(L, index, where, "options", "a table");
    lua_pushnil(L); /* The key with which lua_next starts. */
    lua_pushnil(L); /* A value for next_option to pop. */
    return next_option(L, index, where, names);
}

void check_options(lua_State *L, int index, const char *where, const char *const *names) {
    if (!lua_istable(L, index)) fail_value(L, index, where, "options", "a table");
    index = lua_absindex(L, index);
    int option = first_option(L, index, where, names);
    while (option >= 0) option = next_option(L, index, where, names);
}

bool push_option(lua_State *L, int index, const char *name) {
    ASSERT(lua_istable(L, index));
    index = lua_absindex(L, index);
    lua_pushstring(L, name);
    if (lua_rawget(L, index) != LUA_TNIL) return true;
    lua_pop(L, 1);
    return false;
}

DrawList *check_draw_list(lua_State *L, const char *where) {
    DrawList *draw_list = host_of(L)->draw_list;
    if (!draw_list) fail(L, where, "drawing only works inside rt.draw");
    return draw_list;
}
