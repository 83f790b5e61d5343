/* The runtime's own state that goes with a Lua state, and how to reach it from one.
 *
 * A ScriptState is in the arena, so snapshots include it. A Script is outside, and holds only what
 * must outlast the restoring of a snapshot. */
#pragma once

#include "assets/folder.h"
#include "core/arena.h"
#include "core/input.h"
#include "core/random.h"
#include "script/failure.h"

#include <lua.h>

/* Each table, function, userdata and coroutine gets a "stamp", or serial number, when it is made.
 * Stamps give `pairs` a repeatable order. Those below STAMP_LOAD belong to the runtime, those below
 * STAMP_PLAY were made while the game's scripts loaded, and the rest during play. */
#define STAMP_LOAD ((uint64_t)1 << 24)
#define STAMP_PLAY ((uint64_t)1 << 40)

/* Everything that tells a script at which moment it is running. A reload restores an earlier copy,
 * so that top-level code runs again as it did the first time. */
typedef struct RunState {
    int64_t tick;
    double time;
    uint64_t next_stamp;
    uint64_t names_given; /* How many objects tostring has numbered in ticks. */
    Random random;
    Input input;
} RunState;

/* The part of a Script that is in the arena. */
typedef struct ScriptState {
    RunState now;
    Random draw_random;
    lua_State *thread;       /* The coroutine on which every run starts. */
    struct Journal *journal; /* See reload/journal.h. NULL unless the game can be reloaded. */
    bool needs_sweeps;       /* The game has made a weak table or a finalizer: see weak.h. */
} ScriptState;

typedef enum Outcome {
    OUTCOME_DONE,
    OUTCOME_QUIT,   /* The game called rt.quit. */
    OUTCOME_FAILED, /* `failure` says why. Restore a snapshot before running anything else. */
    OUTCOME_CLOSED  /* The user closed the window during a long run. Restore a snapshot here too. */
} Outcome;

typedef struct Script {
    /* Set by the owner. */
    Arena *arena;
    const Folder *folder;
    int64_t seed, start_time;
    bool drawing; /* math.random uses the drawing stream. */
    void *host;
    struct Profiler *profiler; /* If not NULL, runs are profiled into it. */
    char *echo; /* If not NULL, a string buffer to which printed text is also appended. */
    size_t echo_size;

    ScriptState *state;
    Failure failure;
    bool muted; /* Nothing is printed, and no save is written. Only script_mute changes it. */

    /* Private to src/script. */
    Outcome outcome; /* Anything but OUTCOME_DONE unwinds the run, whatever pcall does. */
    const char *label;
    int close_depth;
    bool warning_open;
    bool holds_weak_tables;      /* These three are for weak.c, and last for one run. */
    size_t collections, garbage; /* The collector's cycles, and about how many bytes they freed. */
    bool marks_functions;        /* See coverage.h. It lasts for one run. */
} Script;

static inline Script *script_of(lua_State *L) {
    return *(Script **)lua_getextraspace(L);
}

/* The stamp of the value at `index`, or 0 if it has none. */
uint64_t script_stamp(lua_State *L, int index);

/* Sets `muted`, and returns what it was. */
bool script_mute(Script *script, bool muted);
