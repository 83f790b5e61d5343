/* The Lua values that stand for assets.
 *
 * There is one for each asset, and it counts as the runtime's own object: so a load on the side
 * gets the very value that the game holds, and a reload has nothing to merge. It must therefore
 * hold no state of the game's. */
#pragma once

#include "assets/assets.h"

#include <lua.h>

/* Loads the asset whose path is at `index`, or raises an error. */
AssetId check_asset_path(lua_State *L, int index, const char *where, const AssetType *type,
                         uint32_t variant);

/* `metatable` names one in the registry, which must have been made when `rt` was. */
void push_asset(lua_State *L, AssetId id, const char *metatable);

/* `expected` is as for fail_value: "an image". */
AssetId check_asset(lua_State *L, int index, const char *where, const char *name,
                    const char *metatable, const char *expected);

/* Adds the host table's view of the assets to the table on top of the stack. */
void open_host_assets(lua_State *L);
