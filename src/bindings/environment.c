#include "bindings/environment.h"

#include "core/assert.h"

/* Its address is the registry key of the list of tables. */
static const char tables_key = 0;

void environment_push(lua_State *L, EnvironmentTable table) {
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &tables_key) == LUA_TNIL) return;
    lua_rawgeti(L, -1, table);
    ASSERT(lua_istable(L, -1));
    lua_remove(L, -2);
}

static int l_set_parts(lua_State *L) {
    ASSERT(lua_gettop(L) == 1 && lua_rawlen(L, 1) == ENVIRONMENT_MAPS);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &tables_key);
    return 0;
}

void open_host_environment(lua_State *L) {
    lua_pushcfunction(L, l_set_parts);
    lua_setfield(L, -2, "set_parts");
}
