#include "script/values.h"

#include "core/hash.h"

#include <math.h>
#include <string.h>

/* The finalizer of SplitMix64. */
static uint64_t mix(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

uint64_t script_hash_value(lua_State *L, int index) {
    int type = lua_type(L, index);
    uint64_t bits = 0;
    if (type == LUA_TSTRING) {
        size_t size;
        const char *text = lua_tolstring(L, index, &size);
        bits = hash_bytes(text, size);
    } else if (lua_isinteger(L, index)) {
        bits = mix((uint64_t)lua_tointeger(L, index) + 1);
    } else if (type == LUA_TNUMBER) {
        double number = lua_tonumber(L, index);
        if (isnan(number)) number = NAN; /* Of either sign. */
        memcpy(&bits, &number, sizeof bits);
    } else {
        bits = (uintptr_t)lua_topointer(L, index) + (uint64_t)lua_toboolean(L, index);
    }
    return mix(bits + (uint64_t)type * 0x9e3779b97f4a7c15);
}

bool script_identical(lua_State *L, int a, int b) {
    if (lua_type(L, a) != LUA_TNUMBER || lua_type(L, b) != LUA_TNUMBER)
        return lua_rawequal(L, a, b);
    if (lua_isinteger(L, a) != lua_isinteger(L, b)) return false;
    return lua_rawequal(L, a, b) || (isnan(lua_tonumber(L, a)) && isnan(lua_tonumber(L, b)));
}
