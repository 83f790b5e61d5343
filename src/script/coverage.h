/* Finds out which functions a game's ticks run, and so which code is only for drawing.
 *
 * It is the code that is marked, so all closures of one `function` are alike. The marks are in the
 * arena. Marking hooks every call, so it is only for ticks that need it. */
#pragma once

#include "script/vm.h"

/* Marks each function that runs, from now until the end of the run. */
void coverage_begin(lua_State *L);

bool coverage_has(lua_State *L, const VmClosure *function);

/* For src/script: from the hook, and before a coroutine is resumed. */
void coverage_mark_running(lua_State *L);
void coverage_mark_waiting(lua_State *thread);
