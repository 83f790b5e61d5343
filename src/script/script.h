/* The Lua state, whose heap is an arena, and the one way to run code in it.
 *
 * Everything that a game can change is in the arena, so restoring a snapshot between two runs puts
 * the game back. The Script itself is outside, and holds only what must outlast a restore. */
#pragma once

#include "assets/folder.h"
#include "core/arena.h"
#include "core/input.h"
#include "core/random.h"
#include "script/failure.h"

#include <lua.h>

/* Tables, functions, userdata and coroutines are stamped with a count as they are made. The count
 * orders `pairs`, and its range tells who made the object: the runtime, a load, or play. */
#define STAMP_LOAD ((uint64_t)1 << 24)
#define STAMP_PLAY ((uint64_t)1 << 40)

/* What a script can learn of when it runs. A reload puts it back to run code as it first ran. */
typedef struct RunState {
    int64_t tick;
    double time;
    uint64_t next_stamp;
    Random random;
    Input input;
} RunState;

/* The part of a Script that is in the arena. */
typedef struct ScriptState {
    RunState now;
    Random draw_random;
    lua_State *thread; /* Every run starts on it. */
} ScriptState;

typedef enum Outcome {
    OUTCOME_DONE,
    OUTCOME_QUIT,   /* The game called rt.quit. */
    OUTCOME_FAILED, /* `failure` says why. Restore a snapshot before running anything else. */
    OUTCOME_CLOSED  /* The user gave up on a long run. The same goes. */
} Outcome;

typedef struct Script {
    /* Set by the owner. */
    Arena *arena;
    const Folder *folder;
    int64_t seed, start_time;
    bool drawing; /* math.random uses the drawing stream. */
    void *host;
    char *echo; /* If set, a string of up to `echo_size` that also gets what is printed. */
    size_t echo_size;

    ScriptState *state;
    Failure failure;
    bool muted; /* Nothing is printed, and no save is written. Only script_mute changes it. */

    /* Private to src/script. */
    Outcome outcome; /* Anything but OUTCOME_DONE unwinds the run, whatever pcall does. */
    const char *label;
    int close_depth;
    bool warning_open;
} Script;

static inline Script *script_of(lua_State *L) {
    return *(Script **)lua_getextraspace(L);
}

/* Clears the arena and makes a Lua state in it. `state` has the same address every time. */
bool script_open(Script *script);

/* Calls `job`, with `context` as a light userdata, under the watchdog. `label` names the outermost
 * function in a traceback, and may be NULL. */
Outcome script_run(Script *script, const char *label, lua_CFunction job, void *context);

/* Sets `muted`, and returns what it was. */
bool script_mute(Script *script, bool muted);

/* Ends the run at once with OUTCOME_QUIT. */
int script_quit(lua_State *L);

/* Within a run: builds the standard library and pushes the table that the runtime's own Lua gets
 * from `require "host"`, for the caller to add to. */
void script_open_host(lua_State *L);

/* Within a run: pushes function `name` of lua/main.lua. */
void script_push_entry(lua_State *L, const char *name);

/* The stamp of the value at `index`, or 0 if it has none. */
uint64_t script_stamp(lua_State *L, int index);
