/* string.pack, string.unpack and string.packsize that give the same bytes on every system.
 *
 * The options l, L, T and s take their sizes from C's long and size_t, which Windows and the web
 * make shorter. Here they always have 8 bytes. Each function's upvalue is Lua's own. */
#include "script/libraries.h"
#include "script/nan.h"

#include <ctype.h>
#include <lauxlib.h>
#include <string.h>

static void fix_sizes(lua_State *L) {
    const char *format = luaL_checkstring(L, 1);
    if (!strpbrk(format, "lLTs")) return;
    luaL_Buffer fixed;
    luaL_buffinit(L, &fixed);
    for (const char *at = format; *at; at++) {
        if (*at == 'l') {
            luaL_addchar(&fixed, 'j');
        } else if (*at == 'L' || *at == 'T') {
            luaL_addchar(&fixed, 'J');
        } else {
            luaL_addchar(&fixed, *at);
            if (*at == 's' && !isdigit((unsigned char)at[1])) luaL_addchar(&fixed, '8');
        }
    }
    luaL_pushresult(&fixed);
    lua_replace(L, 1);
}

static int l_with_fixed_sizes(lua_State *L) {
    fix_sizes(L);
    return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

static int l_pack(lua_State *L) {
    for (int i = lua_gettop(L); i > 1; i--) {
        if (lua_type(L, i) != LUA_TNUMBER || !isnan(lua_tonumber(L, i))) continue;
        lua_pushnumber(L, NAN_VALUE);
        lua_replace(L, i);
    }
    return l_with_fixed_sizes(L);
}

void open_string_pack(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"pack", l_pack}, {"unpack", l_with_fixed_sizes}, {"packsize", l_with_fixed_sizes}};
    lua_getfield(L, -1, "string");
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        lua_getfield(L, -1, functions[i].name);
        lua_pushcclosure(L, functions[i].func, 1);
        lua_setfield(L, -2, functions[i].name);
    }
    lua_pop(L, 1);
}
