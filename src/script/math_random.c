/* math.random and math.randomseed. Drawing code has a generator of its own, so that the frame rate
 * cannot change the numbers that updates get. */
#include "script/libraries.h"

#include <lauxlib.h>
#include <math.h>

static Random *generator(lua_State *L) {
    Script *script = script_of(L);
    return script->drawing ? &script->state->draw_random : &script->state->now.random;
}

static int l_random(lua_State *L) {
    int count = lua_gettop(L);
    if (count > 2) return luaL_error(L, "wrong number of arguments");
    if (count == 0) {
        lua_pushnumber(L, random_unit(generator(L)));
        return 1;
    }
    lua_Integer low = count == 2 ? luaL_checkinteger(L, 1) : 1, high = luaL_checkinteger(L, count);
    if (count == 1 && high == 0) {
        lua_pushinteger(L, (lua_Integer)random_bits(generator(L)));
        return 1;
    }
    luaL_argcheck(L, low <= high, count, "interval is empty");
    uint64_t drawn = (uint64_t)low + random_up_to(generator(L), (uint64_t)high - (uint64_t)low);
    lua_pushinteger(L, (lua_Integer)drawn);
    return 1;
}

static lua_Integer check_seed(lua_State *L) {
    lua_Integer seed;
    if (lua_isinteger(L, 1)) return lua_tointeger(L, 1);
    lua_Number number = floor(luaL_checknumber(L, 1));
    return lua_numbertointeger(number, &seed) ? seed : luaL_checkinteger(L, 1);
}

static int l_randomseed(lua_State *L) {
    lua_Integer seed = lua_isnone(L, 1) ? script_of(L)->seed : check_seed(L);
    lua_Integer stream = luaL_optinteger(L, 2, 0);
    *generator(L) = random_seeded((uint64_t)seed, (uint64_t)stream);
    lua_pushinteger(L, seed);
    lua_pushinteger(L, stream);
    return 2;
}

void open_random(lua_State *L) {
    static const luaL_Reg functions[] = {{"random", l_random}, {"randomseed", l_randomseed}, {0}};
    lua_getfield(L, -1, "math");
    luaL_setfuncs(L, functions, 0);
    lua_pop(L, 1);
}
