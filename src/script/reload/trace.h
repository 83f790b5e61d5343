/* Runs a function one instruction at a time, and tells an observer in Lua before it changes any
 * object that is older than the run. lua/reload/trace.lua uses that to undo the changes. Private to
 * this folder. */
#pragma once

#include "script/reload/records.h"

/* host.journal.trace, which lua/reload/journal.meta.lua describes. */
int l_trace(lua_State *L);

/* For the hook, before each instruction of a traced run. */
void trace_instruction(lua_State *L, struct Trace *trace);

/* For a probe that a traced run has reached. */
void trace_probe(lua_State *L, const struct Trace *trace, uint64_t fingerprint);

/* For a file or a map that a traced run uses. */
void trace_file(lua_State *L, const struct Trace *trace);
