/* Offers the argument checks of args.h to the parts of `rt` that are written in Lua, so that all
 * of `rt` words its errors alike. */
#pragma once

#include <lua.h>

/* Adds the table `check` to the host table, which is on top of the stack. lua/host.meta.lua
 * describes its functions. */
void open_host_checks(lua_State *L);
