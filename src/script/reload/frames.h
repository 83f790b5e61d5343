/* Reads and replaces the frames of a suspended coroutine, so that it can go on in new code. */
#pragma once

#include <lua.h>

/* host.journal.frame_position and replace_frame, which lua/reload/journal.meta.lua describes. */
int l_frame_position(lua_State *L);
int l_replace_frame(lua_State *L);
