/* Stops a script that runs for too long, and lets the user close the window while one runs.
 *
 * A "run" is one call of script_run. Its length is measured in the processor time of the thread
 * that runs Lua, so a suspended process or a busy machine never trips the limit. There is one
 * watchdog for the process, and only that thread may call it. It works in one of two ways.
 *
 * With a timer (os/interrupt.h), it costs nothing until a run has lasted about 0.1 s. The timer's
 * handler then sets a Lua hook, which checks the limit and the window, and stops the run by raising
 * an error. Lua calls no hooks in finalizers, in some message handlers, or within a library
 * function such as string.find. If the hook stays silent, the handler jumps out of the run, but
 * only when it has interrupted the Lua library's own code. It never leaves the runtime's C code,
 * such as the physics, half done, so that code needs no marks. The jump leaves the Lua state
 * broken, which is harmless because a failed run is always followed by restoring a snapshot.
 *
 * With no timer, a hook is always set, and looks at the clock every thousand instructions. That
 * slows Lua down, and cannot stop a loop in a finalizer or within one library function. */
#pragma once

#include <lua.h>
#include <setjmp.h>
#include <stdbool.h>

/* Called from time to time during a long run. Returning true stops the run. It is never called from
 * a signal handler, but may be called on a helper thread while the main one is held still. */
typedef bool WatchdogPoll(void);

typedef enum Verdict {
    VERDICT_GO_ON,
    VERDICT_OVERDUE, /* The run has passed the time limit. */
    VERDICT_CLOSED   /* The poll returned true. */
} Verdict;

/* `limit` is in seconds. `poll` may be NULL. */
void watchdog_start(double limit, WatchdogPoll *poll);
void watchdog_stop(void);
double watchdog_limit(void);

/* Changes the limit at once, even within a run. INFINITY lifts it. */
void watchdog_set_limit(double limit);

/* Starts the time limit again from now, or lifts it while the runtime does work of its own. */
void watchdog_restart(bool limited);

/* Starts the limit again after slow work that a loop cannot repeat, such as decoding a new file. */
void watchdog_forgive(void);

/* Put these around code that calls Lua while it holds something outside the arena, such as memory
 * from malloc. The watchdog does not jump out of the run between them, and no Lua error may pass
 * through. They nest. watchdog_unshield does not return if the run should have been stopped.
 *
 * What is shielded is the runtime's own work, such as writing a save. However long it takes, it
 * counts towards the limit as a twentieth of a second at most. */
void watchdog_shield(void);
void watchdog_unshield(void);

/* For a binding whose work is slow in proportion to its input, and needs no shield: calls `work`
 * with the arguments on the stack, and counts its time as a shield would. Errors may pass through
 * it. Use it as `return watchdog_excuse(L, work)`. */
int watchdog_excuse(lua_State *L, lua_CFunction work);

/* The rest is for src/script. */

/* Called at the start and the end of a run. `hook` must call watchdog_judge. A jump out of the run
 * goes to `escape`, with a Verdict as the value of setjmp. */
void watchdog_arm(lua_Hook hook, jmp_buf *escape);
void watchdog_disarm(void);

/* Says which Lua thread (coroutine) runs from now on, since each has its own hook. */
void watchdog_follow(lua_State *thread);
lua_State *watchdog_running(void);

typedef enum HookUser { HOOK_JOURNAL, HOOK_PROFILER, HOOK_COVERAGE, HOOK_USER_COUNT } HookUser;

/* A thread has only one hook. This has it called for `events` as well, on whichever thread runs,
 * until the run ends. They are LUA_MASK... bits, and LUA_MASKCOUNT means every instruction. */
void watchdog_share_hook(HookUser user, int events);

/* For the hook, running on `thread`: decides whether the run may go on. */
Verdict watchdog_judge(lua_State *thread);

/* For the hook, once it has recorded a verdict that stops the run. With no timer this jumps out of
 * the run, as nothing could stop a message handler that looped while an error unwound it. */
void watchdog_enforce(Verdict verdict);

/* Says that errors are now unwinding the run. If it does not end soon, the watchdog jumps out. */
void watchdog_expect_end(void);
