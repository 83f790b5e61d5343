/* Each function takes the value to check, the name of the call and the name of the value, in that
 * order, and returns the value. */
#include "bindings/checks.h"

#include "bindings/args.h"

#include <lauxlib.h>

#define MOST_NAMES 32

typedef struct Names {
    const char *all[MOST_NAMES + 1];
} Names;

static Names read_names(lua_State *L, int index) {
    Names names = {0};
    for (int i = 0; i < MOST_NAMES; i++) {
        lua_rawgeti(L, index, i + 1);
        names.all[i] = lua_tostring(L, -1); /* The list keeps it alive. */
        lua_pop(L, 1);
        if (!names.all[i]) break;
    }
    return names;
}

static int first_argument(lua_State *L) {
    lua_settop(L, 1);
    return 1;
}

static int l_number(lua_State *L) {
    const char *where = lua_tostring(L, 2), *name = lua_tostring(L, 3);
    if (lua_isnoneornil(L, 4)) {
        check_number(L, 1, where, name);
    } else {
        check_range(L, 1, where, name, lua_tonumber(L, 4), luaL_optnumber(L, 5, NUMBER_LIMIT));
    }
    lua_pushnumber(L, lua_tonumber(L, 1));
    return 1;
}

static int l_whole(lua_State *L) {
    lua_pushinteger(L, check_whole(L, 1, lua_tostring(L, 2), lua_tostring(L, 3),
                                   (int)lua_tointeger(L, 4), (int)lua_tointeger(L, 5)));
    return 1;
}

static int l_choice(lua_State *L) {
    Names names = read_names(L, 4);
    check_choice(L, 1, lua_tostring(L, 2), lua_tostring(L, 3), names.all);
    return first_argument(L);
}

static int l_options(lua_State *L) {
    Names names = read_names(L, 3);
    check_options(L, 1, lua_tostring(L, 2), names.all);
    return first_argument(L);
}

static int l_wrong(lua_State *L) {
    fail_value(L, 1, lua_tostring(L, 2), lua_tostring(L, 3), lua_tostring(L, 4));
}

static int l_unknown(lua_State *L) {
    Names names = read_names(L, 3);
    fail_unknown(L, 1, lua_tostring(L, 2), "field", names.all);
}

void open_host_checks(lua_State *L) {
    static const luaL_Reg functions[] = {{"number", l_number},
                                         {"whole", l_whole},
                                         {"choice", l_choice},
                                         {"options", l_options},
                                         {"wrong", l_wrong},
                                         {"unknown", l_unknown},
                                         {0}};
    lua_newtable(L);
    luaL_setfuncs(L, functions, 0);
    lua_setfield(L, -2, "check");
}
