/* The functions of rt.gfx that affect later drawing: clip, blend, push, pop and mask. */
#pragma once

#include <lua.h>

/* Adds them to rt.gfx, which is on top of the stack. */
void open_gfx_settings(lua_State *L);

/* Adds what lua/helpers/camera.lua needs to the host table, which is on top of the stack. */
void open_host_settings(lua_State *L);
