/* host.journal: what the reloader in Lua sees of the journal. lua/reload/journal.meta.lua describes
 * it. */
#pragma once

#include <lua.h>

/* Adds to the host table, which is on top of the stack. */
void open_host_journal(lua_State *L);
