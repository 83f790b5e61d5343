#include "bindings/bindings.h"

#include "bindings/args.h"
#include "bindings/asset.h"
#include "bindings/audio.h"
#include "bindings/checks.h"
#include "bindings/config.h"
#include "bindings/environment.h"
#include "bindings/gfx/open.h"
#include "bindings/host.h"
#include "bindings/input.h"
#include "bindings/loop.h"
#include "bindings/map/map.h"
#include "bindings/physics/open.h"
#include "bindings/save.h"

#include <lauxlib.h>

static const struct {
    const char *name;
    void (*open)(lua_State *L);
} modules[] = {
    {"audio", open_audio}, {"gfx", open_gfx},         {"input", open_input},
    {"map", open_map},     {"physics", open_physics},
};

static int module_missing(lua_State *L) {
    fail_missing_field(L, lua_tostring(L, lua_upvalueindex(1)), (const char *const[]){NULL});
}

/* Gives the table on top of the stack a metatable, which a game cannot see or replace, so that a
 * misspelt field is an error rather than nil. */
static void guard(lua_State *L, const char *name, lua_CFunction index, lua_CFunction newindex) {
    const luaL_Reg methods[] = {{"__index", index}, {"__newindex", newindex}, {0}};
    lua_newtable(L);
    lua_pushstring(L, name);
    luaL_setfuncs(L, methods, 1);
    lua_pushboolean(L, false);
    lua_setfield(L, -2, "__metatable");
    lua_setmetatable(L, -2);
}

static int l_guard(lua_State *L) {
    const char *name = lua_tostring(L, 1);
    guard(L, name, module_missing, module_missing);
    return 1;
}

static void push_rt(lua_State *L) {
    lua_newtable(L);
    for (size_t i = 0; i < sizeof modules / sizeof *modules; i++) {
        const char *name = lua_pushfstring(L, "rt.%s", modules[i].name);
        modules[i].open(L);
        guard(L, name, module_missing, module_missing);
        lua_setfield(L, -3, modules[i].name);
        lua_pop(L, 1);
    }
    open_config(L);
    open_loop(L);
    guard(L, "rt", loop_index, loop_newindex);
}

void bindings_open(lua_State *L) {
    static const luaL_Reg functions[] = {{"guard", l_guard}, {0}};
    script_open_host(L);
    luaL_setfuncs(L, functions, 0);
    open_host_assets(L);
    open_host_audio(L);
    open_host_checks(L);
    open_host_environment(L);
    open_host_gfx(L);
    open_host_map(L);
    open_host_saves(L);
    push_rt(L);
    lua_setfield(L, -2, "rt");
    physics_push_mirror(L);
    lua_setfield(L, -2, "physics");
    lua_pushboolean(L, host_of(L)->reloadable);
    lua_setfield(L, -2, "reloadable");
    lua_pop(L, 1);
}
