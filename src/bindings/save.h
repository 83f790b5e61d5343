/* Gives lua/saves.lua, which implements rt.save, access to the save files on disk. */
#pragma once

#include <lua.h>

/* Adds `first_save`, `store_save` and `inherited_saves` to the host table, which is on top of the
 * stack. lua/host.meta.lua describes them. */
void open_host_saves(lua_State *L);
