/* Finds the functions in which a run spends its time. Each is charged only for the time in its own
 * code, so a function of the runtime, such as world:step, has a line of its own.
 *
 * It works through Lua's hook for calls and returns, which makes calls several times slower. The
 * hook's own time is left out as far as it can be measured. A zeroed Profiler is empty. */
#pragma once

#include <lua.h>

#define PROFILER_SLOTS 1024 /* It tells apart half as many functions. */
#define PROFILED_NAME_SIZE 64

typedef struct ProfiledFunction {
    const void *code;                                         /* NULL in a free slot. */
    char name[PROFILED_NAME_SIZE], place[PROFILED_NAME_SIZE]; /* The place is "file:line", or "". */
    double seconds;
} ProfiledFunction;

typedef struct Profiler {
    ProfiledFunction slots[PROFILER_SLOTS];
    int count;
    ProfiledFunction *running; /* NULL if the time since `since` is nobody's. */
    double since;
    const char *label; /* Names the outermost function, which Lua has no name for. */
} Profiler;

void profiler_begin_run(Profiler *profiler, const char *label);

/* For the hook's events other than counts. */
void profiler_hook(Profiler *profiler, lua_State *L, const lua_Debug *event);

/* Copies the `most` slowest functions into `top`, slowest first, and empties the profiler. Returns
 * how many there are, and in `total` the seconds of all. */
int profiler_take(Profiler *profiler, ProfiledFunction *top, int most, double *total);
