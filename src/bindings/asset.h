/* Asset handles: the Lua values that stand for images, fonts, sounds and maps.
 *
 * A handle is a userdata that holds only an AssetId. The data belongs to the asset store
 * (assets/assets.h), outside the Lua heap, so snapshots do not copy it.
 *
 * Each asset has exactly one handle, however often it is loaded. A reload's shadow load therefore
 * gets the same value that the running game holds, and the reloader treats it as the runtime's own
 * object and never merges it. For that reason a handle must not hold any of the game's state. */
#pragma once

#include "assets/assets.h"

#include <lua.h>

/* Loads the asset whose path is the argument at `index`, or finds it if it is loaded already.
 * Raises an error if it cannot be read. `type` and `variant` are as for assets_load. */
AssetId check_asset_path(lua_State *L, int index, const char *where, const AssetType *type,
                         uint32_t variant);

/* Pushes the asset's handle. `metatable` is the name of a metatable in the registry, which must
 * have been made during bindings_open. */
void push_asset(lua_State *L, AssetId id, const char *metatable);

/* Returns the id in the handle at `index`, or raises an error if the value lacks that metatable.
 * `expected` describes it for the message, as in "an image". */
AssetId check_asset(lua_State *L, int index, const char *where, const char *name,
                    const char *metatable, const char *expected);

/* Adds `asset_news` to the host table, which is on top of the stack. */
void open_host_assets(lua_State *L);

/* The data of an asset from which a game may build things, such as a map. The reloader is told of
 * the use, and can ask for an earlier version to be given. */
void *asset_data_to_build_from(lua_State *L, AssetId id);
