/* Stops scripts that never return, and costs them nothing until then.
 *
 * A timer beats on the processor time of the thread that runs Lua, so a suspended process or a
 * busy machine never trips it. When one run has lasted a few beats, the signal handler sets a Lua
 * hook, which is where the run is polled and stopped. Hooks do not reach finalizers, some message
 * handlers or pattern matching; if the hook stays silent, the handler jumps out of Lua altogether.
 * That is safe because all that Lua touches is in the arena, which the caller then restores. Code
 * that touches anything else during a run must do so inside a shield.
 *
 * A signal has no context, so there is one watchdog for the process. */
#pragma once

#include "core/error.h"

#include <lua.h>
#include <setjmp.h>

/* Asked during a long run. True stops it. */
typedef bool WatchdogPoll(void);

typedef enum Verdict { VERDICT_GO_ON, VERDICT_OVERDUE, VERDICT_CLOSED } Verdict;

/* `limit` is in seconds. `poll` may be NULL. */
bool watchdog_start(double limit, WatchdogPoll *poll, Error *error);
void watchdog_stop(void);
double watchdog_limit(void);

/* Brackets a run. The last resort jumps to `escape`, with the Verdict as its value. */
void watchdog_arm(lua_Hook hook, sigjmp_buf *escape);
void watchdog_disarm(void);

/* Names the thread that runs from now on, and returns the one before. */
lua_State *watchdog_follow(lua_State *thread);
lua_State *watchdog_running(void);

/* For the hook: what is to become of the run. */
Verdict watchdog_judge(void);

/* The run is being unwound. If it does not end soon, the last resort ends it. */
void watchdog_expect_end(void);

/* Starts the limit afresh, or lifts it while the runtime does work of its own. */
void watchdog_restart(bool limited);

/* Starts the limit afresh after slow work that a loop cannot repeat, such as decoding a new file.
 */
void watchdog_forgive(void);

/* Brackets work outside the arena, such as malloc and stdio. No Lua error may pass through. */
void watchdog_shield(void);
void watchdog_unshield(void);
