/* rt.gfx.image. */
#pragma once

#include <lua.h>

/* Adds it to rt.gfx, which is on top of the stack. */
void open_gfx_images(lua_State *L);

/* Adds what lua/helpers/sheet.lua draws with to the host table, which is on top of the stack. */
void open_host_images(lua_State *L);
