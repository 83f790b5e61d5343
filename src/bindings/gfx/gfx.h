/* What the files of rt.gfx share. Private to src/bindings. */
#pragma once

#include "bindings/args.h"

#define WHITE ((Color){255, 255, 255, 255})

Blend check_blend(lua_State *L, int index, const char *where, const char *name);

/* Each adds functions to rt.gfx, which is on top of the stack. */
void open_gfx_images(lua_State *L);
void open_gfx_text(lua_State *L);

/* Adds to the host table, which is on top of the stack. */
void open_host_images(lua_State *L);
