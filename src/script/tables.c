/* The loops over whole tables that a reload spends its time in. All access is raw. */
#include "core/hash.h"
#include "script/comparison.h"
#include "script/libraries.h"
#include "script/recording.h"
#include "script/tostring.h"
#include "script/values.h"

#include <lauxlib.h>
#include <string.h>

static bool is_object(lua_State *L, int index) {
    return lua_type(L, index) >= LUA_TTABLE;
}

static int l_copy(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    int count = 0, leading = 0;
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
        if (++count == leading + 1 && lua_isinteger(L, -2) && lua_tointeger(L, -2) == count)
            leading++;
    }
    lua_createtable(L, leading, count - leading);
    for (lua_pushnil(L); lua_next(L, 1);) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, -4);
    }
    return 1;
}

static int l_hash(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)script_hash_value(L, 1));
    return 1;
}

/* A userdata whose metatable has `__plain_data = N` holds only plain bytes after its first N. */
static int l_hash_content(lua_State *L) {
    if (lua_type(L, 1) != LUA_TUSERDATA || luaL_getmetafield(L, 1, "__plain_data") == LUA_TNIL)
        return 0;
    size_t size = lua_rawlen(L, 1), skipped = (size_t)lua_tointeger(L, -1);
    if (skipped > size) skipped = size;
    const char *bytes = lua_touserdata(L, 1);
    lua_pushinteger(L, (lua_Integer)hash_bytes(bytes + skipped, size - skipped));
    return 1;
}

static int l_scan(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 2); /* The links, once there are any. */
    uint64_t digest = 0;
    lua_Integer size = 0, links = 0, indexed = 0, highest = 0;
    bool sequence = true;
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
        size++;
        if (lua_isinteger(L, -2)) {
            lua_Integer index = lua_tointeger(L, -2);
            indexed++;
            sequence = sequence && index > 0;
            if (index > highest) highest = index;
        }
        if (is_object(L, -1) || is_object(L, -2)) {
            if (links == 0) {
                lua_newtable(L);
                lua_replace(L, 2);
            }
            lua_pushvalue(L, -2);
            lua_rawseti(L, 2, ++links);
        } else if (lua_type(L, -2) != LUA_TSTRING || strcmp(lua_tostring(L, -2), "id") != 0) {
            digest += hash_combine(script_hash_value(L, -2) * 3, script_hash_value(L, -1));
        }
    }
    lua_pushinteger(L, (lua_Integer)digest);
    lua_pushinteger(L, size);
    if (sequence && indexed == highest) {
        lua_pushinteger(L, highest);
    } else {
        lua_pushnil(L);
    }
    lua_pushvalue(L, 2);
    return 4;
}

static int l_identical(lua_State *L) {
    lua_pushboolean(L, script_identical(L, 1, 2));
    return 1;
}

static int l_differences(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    luaL_checktype(L, 2, LUA_TTABLE);
    lua_settop(L, 3); /* The keys, once there are any. */
    lua_Integer count = 0;
    for (int side = 1; side <= 2; side++) {
        for (lua_pushnil(L); lua_next(L, side); lua_pop(L, 2)) {
            lua_pushvalue(L, -2);
            bool absent = lua_rawget(L, 3 - side) == LUA_TNIL;
            if (!absent && (side == 2 || script_identical(L, -1, -2))) continue;
            if (count == 0) {
                lua_newtable(L);
                lua_replace(L, 3);
            }
            lua_pushvalue(L, -3);
            lua_rawseti(L, 3, ++count);
        }
    }
    return 1;
}

void open_host_tables(lua_State *L) {
    static const luaL_Reg functions[] = {{"copy", l_copy},
                                         {"hash", l_hash},
                                         {"hash_content", l_hash_content},
                                         {"scan", l_scan},
                                         {"identical", l_identical},
                                         {"differences", l_differences},
                                         {0}};
    luaL_setfuncs(L, functions, 0);
    open_host_recording(L);
    open_host_comparison(L);
    open_tostring(L);
}
