#include "script/tostring.h"

#include "core/hash.h"
#include "script/nan.h"
#include "script/state.h"

#include <lauxlib.h>
#include <stdio.h>
#include <string.h>

/* Loads give out the numbers below the first of these. See lua/object_names.lua. */
#define FIRST_IN_TICKS 0x20000000
#define FIRST_IN_DRAWING 0xd0000000
#define NAMES_IN_TICKS (FIRST_IN_DRAWING - FIRST_IN_TICKS)
#define NAMES_IN_DRAWING 0x30000000

/* Their addresses are keys of the registry. */
static const char names_key = 0, namer_key = 0, drawn_key = 0;

static lua_Integer next_number(lua_State *L, int object) {
    Script *script = script_of(L);
    lua_Integer number;
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &namer_key) != LUA_TNIL) {
        lua_pushvalue(L, object);
        lua_call(L, 1, 1);
        number = lua_tointeger(L, -1);
    } else if (script->drawing) {
        lua_rawgetp(L, LUA_REGISTRYINDEX, &drawn_key);
        lua_Integer count = lua_tointeger(L, -1);
        lua_pop(L, 1);
        lua_pushinteger(L, count + 1);
        lua_rawsetp(L, LUA_REGISTRYINDEX, &drawn_key);
        number = FIRST_IN_DRAWING + count % NAMES_IN_DRAWING;
    } else {
        number = FIRST_IN_TICKS + (lua_Integer)(script->state->now.names_given++ % NAMES_IN_TICKS);
    }
    lua_pop(L, 1);
    return number;
}

/* What stands for the address of a string or an object. Zero for a value that has none. */
static uint32_t address_of(lua_State *L, int index) {
    if (lua_type(L, index) == LUA_TSTRING)
        return (uint32_t)hash_bytes(lua_tostring(L, index), lua_rawlen(L, index)) | 1U << 28;
    if (lua_type(L, index) < LUA_TTABLE) return 0;
    index = lua_absindex(L, index);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &names_key);
    lua_pushvalue(L, index);
    lua_rawget(L, -2);
    lua_Integer number = lua_tointeger(L, -1);
    if (number == 0 || (number >= FIRST_IN_DRAWING && !script_of(L)->drawing)) {
        number = next_number(L, index);
        lua_pushvalue(L, index);
        lua_pushinteger(L, number);
        lua_rawset(L, -4);
    }
    lua_pop(L, 2);
    return (uint32_t)number;
}

static bool is_named_by_address(lua_State *L, int index) {
    if (lua_type(L, index) < LUA_TTABLE) return false;
    if (luaL_getmetafield(L, index, "__tostring") == LUA_TNIL) return true;
    lua_pop(L, 1);
    return false;
}

static bool is_nan(lua_State *L, int index) {
    return lua_type(L, index) == LUA_TNUMBER && isnan(lua_tonumber(L, index));
}

const char *script_tolstring(lua_State *L, int index, size_t *size) {
    if (is_nan(L, index)) {
        lua_pushliteral(L, NAN_TEXT);
        return lua_tolstring(L, -1, size);
    }
    if (!is_named_by_address(L, index)) return luaL_tolstring(L, index, size);
    index = lua_absindex(L, index);
    char digits[16];
    snprintf(digits, sizeof digits, "%08lx", (unsigned long)address_of(L, index));
    int name_type = luaL_getmetafield(L, index, "__name");
    const char *kind = name_type == LUA_TSTRING ? lua_tostring(L, -1) : luaL_typename(L, index);
    lua_pushfstring(L, "%s: 0x%s", kind, digits);
    if (name_type != LUA_TNIL) lua_remove(L, -2);
    return lua_tolstring(L, -1, size);
}

static int l_tostring(lua_State *L) {
    luaL_checkany(L, 1);
    script_tolstring(L, 1, NULL);
    return 1;
}

/* Pushes the text for an argument of string.format that C libraries would each write in their own
 * way: an address or NaN. For any other it pushes nothing, and returns false. */
static bool push_fixed_text(lua_State *L, int argument, char conversion) {
    if (conversion == 'p') {
        uint32_t address = address_of(L, argument);
        char text[16] = "(null)";
        if (address) snprintf(text, sizeof text, "0x%lx", (unsigned long)address);
        lua_pushstring(L, text);
        return true;
    }
    if (!conversion || !is_nan(L, argument) || !strchr("aAeEfgG", conversion)) return false;
    lua_pushstring(L, conversion < 'a' ? "-NAN" : NAN_TEXT);
    return true;
}

/* Changes a conversion in the format to a %s of the same width. `first` and `last` are the offsets
 * of its '%' and its letter. Returns the offset of the new letter. */
static size_t convert_as_string(lua_State *L, size_t first, size_t last) {
    size_t size;
    const char *format = lua_tolstring(L, 1, &size), *flags = format + first + 1;
    size_t flag_count = strspn(flags, "-+ #0");
    luaL_Buffer changed;
    luaL_buffinit(L, &changed);
    luaL_addlstring(&changed, format, first + 1);
    if (memchr(flags, '-', flag_count)) luaL_addchar(&changed, '-');
    luaL_addlstring(&changed, flags + flag_count, strspn(flags + flag_count, "0123456789"));
    size_t letter = luaL_bufflen(&changed);
    luaL_addchar(&changed, 's');
    luaL_addlstring(&changed, format + last + 1, size - last - 1);
    luaL_pushresult(&changed);
    lua_replace(L, 1);
    return letter;
}

/* Replaces the arguments whose text could vary, and calls Lua's own, which is the upvalue. */
static int l_format(lua_State *L) {
    size_t size;
    const char *format = luaL_checklstring(L, 1, &size), *at = format;
    int top = lua_gettop(L), argument = 1;
    while (argument < top && (at = memchr(at, '%', size - (size_t)(at - format))) && at[1]) {
        const char *percent = at++;
        if (*at == '%') {
            at++;
            continue;
        }
        while (*at && !(*at >= 'A' && *at <= 'z')) at++; /* Past the flags and the width. */
        argument++;
        if (*at == 's' && (is_nan(L, argument) || is_named_by_address(L, argument))) {
            script_tolstring(L, argument, NULL);
            lua_replace(L, argument);
        } else if (push_fixed_text(L, argument, *at)) {
            lua_replace(L, argument);
            size_t letter = convert_as_string(L, (size_t)(percent - format), (size_t)(at - format));
            format = lua_tolstring(L, 1, &size);
            at = format + letter;
        }
    }
    return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

static int l_set_namer(lua_State *L) {
    lua_settop(L, 1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &namer_key);
    return 0;
}

void open_tostring(lua_State *L) {
    lua_register(L, "tostring", l_tostring);
    lua_getglobal(L, "string");
    lua_getfield(L, -1, "format");
    lua_pushcclosure(L, l_format, 1);
    lua_setfield(L, -2, "format");
    lua_pop(L, 1);

    lua_newtable(L);
    lua_newtable(L);
    lua_pushliteral(L, "k");
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &names_key);
    lua_setfield(L, -2, "object_names");
    lua_pushcfunction(L, l_set_namer);
    lua_setfield(L, -2, "set_namer");
}
