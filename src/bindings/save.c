/* lua/saves.lua has already checked the arguments of these functions. */
#include "bindings/save.h"

#include "bindings/host.h"
#include "bindings/save_text.h"
#include "script/watchdog.h"

#include <lauxlib.h>

static int l_first_save(lua_State *L) {
    watchdog_shield();
    const Save *save = saves_read(host_of(L)->saves, lua_tostring(L, 1), lua_tostring(L, 2));
    watchdog_unshield();
    if (!save) return luaL_error(L, "not enough memory");
    Save found = *save; /* Pushing may run a finalizer that reads a save and so moves this one. */
    if (found.text.data) {
        lua_pushlstring(L, found.text.data, found.text.size);
    } else {
        lua_pushnil(L);
    }
    lua_pushstring(L, found.problem);
    return 2;
}

static int l_first_save_names(lua_State *L) {
    Error error;
    watchdog_shield();
    const Bytes *names = saves_list(host_of(L)->saves, lua_tostring(L, 1), &error);
    watchdog_unshield();
    if (names) {
        lua_pushlstring(L, names->data, names->size);
    } else {
        lua_pushnil(L);
        lua_pushstring(L, error.message);
    }
    return names ? 1 : 2;
}

static int l_store_save(lua_State *L) {
    if (script_of(L)->muted) return 0;
    Bytes text = {(char *)lua_tostring(L, 3), lua_rawlen(L, 3)};
    Error error;
    watchdog_shield();
    bool stored = saves_write(host_of(L)->saves, lua_tostring(L, 1), lua_tostring(L, 2),
                              text.data ? &text : NULL, &error);
    watchdog_unshield();
    lua_pushstring(L, stored ? NULL : error.message);
    return 1;
}

void open_host_saves(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"first_save", l_first_save},   {"first_save_names", l_first_save_names},
        {"store_save", l_store_save},   {"encode_save", l_encode_save},
        {"decode_save", l_decode_save}, {0}};
    luaL_setfuncs(L, functions, 0);
    Bytes inherited = host_of(L)->inherited_saves;
    lua_pushlstring(L, inherited.data, inherited.size);
    lua_setfield(L, -2, "inherited_saves");
}
