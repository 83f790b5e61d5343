#include "bindings/asset.h"

#include "bindings/args.h"
#include "bindings/host.h"
#include "core/assert.h"
#include "script/reload/journal.h"
#include "script/watchdog.h"

#include <lauxlib.h>
#include <string.h>

/* The registry's table of handles, by AssetId. */
#define HANDLES "runtime.assets"

AssetId check_asset_path(lua_State *L, int index, const char *where, const AssetType *type,
                         uint32_t variant) {
    const char *path = check_string(L, index, where, "path");
    if (strlen(path) != lua_rawlen(L, index)) fail(L, where, "a path cannot hold a zero byte");
    Assets *assets = host_of(L)->assets;
    AssetId known = assets->count;
    Error error;
    watchdog_shield();
    AssetId id = assets_load(assets, type, path, variant, &error);
    /* Decoding a new file may be slow, and that is not the game being stuck in a loop. */
    if (assets->count > known) watchdog_forgive();
    watchdog_unshield();
    if (!id) fail(L, where, "%s", error.message);
    return id;
}

void push_asset(lua_State *L, AssetId id, const char *metatable) {
    ASSERT(id >= 1 && id <= host_of(L)->assets->count);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, HANDLES);
    if (lua_rawgeti(L, -1, id) == LUA_TNIL) {
        lua_pop(L, 1);
        AssetId *value = lua_newuserdatauv(L, sizeof id, 0);
        *value = id;
        /* A stamp below STAMP_LOAD marks the handle as the runtime's object. Starting halfway keeps
         * it clear of the stamps that the runtime used while it set the state up. */
        *arena_stamp(host_arena(L), value) = STAMP_LOAD / 2 + id;
        luaL_setmetatable(L, metatable);
        lua_pushvalue(L, -1);
        lua_rawseti(L, -3, id);
    }
    lua_remove(L, -2);
}

AssetId check_asset(lua_State *L, int index, const char *where, const char *name,
                    const char *metatable, const char *expected) {
    const AssetId *id = luaL_testudata(L, index, metatable);
    if (!id) fail_value(L, index, where, name, expected);
    return *id;
}

static int l_asset_news(lua_State *L) {
    const Assets *assets = host_of(L)->assets;
    lua_newtable(L);
    lua_newtable(L);
    for (AssetId id = 1; id <= assets->count; id++) {
        const Asset *asset = assets_at(assets, id);
        if (!asset->problem && !asset->unreported) continue;
        int list = asset->problem ? -2 : -3;
        lua_pushstring(L, asset->problem ? asset->problem : asset->name);
        lua_rawseti(L, list, (lua_Integer)lua_rawlen(L, list) + 1);
    }
    return 2;
}

/* The registry's key for the versions that host.use_asset_versions has asked for. */
static const char versions_in_use = 0;

void *asset_data_to_build_from(lua_State *L, AssetId id) {
    Asset *asset = assets_at(host_of(L)->assets, id);
    asset->keeps_versions = true;
    uint32_t version = asset->version;
    journal_note_file(L);
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &versions_in_use) == LUA_TTABLE) {
        version = lua_rawgeti(L, -1, id) == LUA_TNIL ? 1 : (uint32_t)lua_tointeger(L, -1);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    return asset_data_as_of(asset, version);
}

static int l_asset_versions(lua_State *L) {
    const Assets *assets = host_of(L)->assets;
    lua_newtable(L);
    for (AssetId id = 1; id <= assets->count; id++) {
        if (assets_at(assets, id)->version == 1) continue;
        lua_pushinteger(L, assets_at(assets, id)->version);
        lua_rawseti(L, -2, id);
    }
    return 1;
}

static int l_use_asset_versions(lua_State *L) {
    lua_settop(L, 1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &versions_in_use);
    return 0;
}

void open_host_assets(lua_State *L) {
    static const luaL_Reg functions[] = {{"asset_news", l_asset_news},
                                         {"asset_versions", l_asset_versions},
                                         {"use_asset_versions", l_use_asset_versions},
                                         {0}};
    luaL_setfuncs(L, functions, 0);
}
