/* The data of the call journal. journal.h says what it is for. Private to this folder. */
#pragma once

#include "script/state.h"
#include "script/vm.h"

/* A place in a function at which a probe stands: the function's start, or that of a block in it. */
typedef struct Site {
    /* Set by lua/reload/probes.lua. */
    uint32_t key;    /* The same for the same place in every version of the source. */
    uint32_t layout; /* Stands for the names of the locals and upvalues that are recorded. */
    int start, stop; /* A block's instructions. Both are 0 for a whole function. */
    int registers;   /* How many locals are in scope. */
    bool is_pure;    /* It makes, calls and changes nothing, so it is never recorded. */
    bool sets_up;    /* Its name says so, so it is recorded even if it makes nothing. */

    /* What play has shown it to be. */
    bool is_routine;    /* It runs tick after tick for the same subject, as an update does. */
    bool constructs;    /* It has returned a new object, or has been given one to fill in. */
    bool is_overloaded; /* It constructs, and runs too often to be recorded. */
    bool is_off;
    bool has_made; /* In the tick `tick`. */
    int repeated_ticks, barren_ticks;
    int64_t tick, cost_in_tick, debt;
    int calls_in_tick, barren_calls_in_tick;
    uint64_t subject;
} Site;

/* The sites of one definition of a function, which all its prototypes share. It is a userdata. */
typedef struct Probes {
    uint32_t function_id; /* The same in every version of the source. */
    unsigned has_run_in;  /* The activities, as bits, in which it has run. */
    uint32_t seen_in;     /* The serial number of the last record that lists it. */
    int site_count;
    Site sites[];
} Probes;

/* One run of a function or a block. Its "products" are the objects that it made, whose stamps are
 * from first_stamp up to end_stamp. Its "subject" is its first local, if that is a table. */
typedef struct Record {
    uint64_t first_stamp, end_stamp;
    uint64_t subject, result; /* Stamps, or 0. The result is the first value that it returned. */
    uint64_t fingerprint;     /* A hash of its site and its plain arguments. */
    uint64_t subject_fingerprint; /* A hash of its site and of which table its subject is. */
    int64_t tick;
    double time;
    Vec2 mouse;
    Random random;
    uint32_t serial, site_key, layout, function_id;
    int32_t parent;                    /* The index of the record that it ran inside, or -1. */
    uint32_t values_at, values_size;   /* In the journal's `bytes`. */
    uint32_t callees_at, callee_count; /* Likewise: ids of the functions that it called. */
    uint32_t calls;                    /* How many calls it made, its children's included. */
    bool sets_up;                      /* As its site does. */
    bool is_fresh;       /* Its subject was made in the same tick, as a constructor's `self` is. */
    bool reads_files;    /* Or maps. */
    bool calls_anything; /* It called more functions than can be listed. */
    bool has_failed;     /* An error ended it. */
} Record;

#define DEEPEST_RECORD 24
#define MOST_CALLEES 128

/* A record whose function or block is still running. */
typedef struct OpenRecord {
    uint32_t index;
    Site *site;
    lua_State *thread;
    const VmFrame *frame;
    const VmPrototype *prototype;
    ptrdiff_t height;        /* Of the frame in its thread's stack. */
    uint64_t child_products; /* How many of its products its children have made. */
    uint32_t callee_count, callees[MOST_CALLEES];
} OpenRecord;

typedef struct StampRange {
    uint64_t first, end;
} StampRange;

typedef struct Journal {
    Record *records; /* In the order in which they began, so a parent comes before its children. */
    unsigned char *bytes;
    uint32_t count, capacity, size, byte_capacity;
    size_t pruned_size; /* The bytes that it took after it was last pruned. */
    uint32_t serial;
    int64_t tick;
    uint64_t tick_stamp; /* The first stamp of that tick. */

    bool is_paused;
    lua_State *loading;  /* The thread that runs a load or a build, or NULL. */
    unsigned activity;   /* Which of the two, as a bit that lua/reload/activities.lua chooses. */
    bool marks_returns;  /* The load may call functions whose probes are already off. */
    struct Trace *trace; /* Set during a traced run. */

    StampRange *late_loads; /* What the modules that were first required in play have made. */
    uint32_t late_load_count;

    int open_count;
    OpenRecord open[DEEPEST_RECORD];
} Journal;

/* NULL unless the game can be reloaded. */
static inline Journal *journal_of(lua_State *L) {
    return script_of(L)->state->journal;
}

static inline size_t journal_size(const Journal *journal) {
    return journal->count * sizeof(Record) + journal->size;
}

/* The last constant of each of the game's prototypes is its probe: a C closure whose upvalue is the
 * Probes. This pushes that userdata, or nothing if the prototype has none. */
static inline bool probes_push(lua_State *L, const VmPrototype *prototype) {
    const VmValue *last =
        prototype->constant_count ? &prototype->constants[prototype->constant_count - 1] : NULL;
    if (!last || vm_type(last) != LUA_TFUNCTION) return false;
    vm_push(L, last);
    lua_getupvalue(L, -1, 1);
    lua_remove(L, -2);
    return true;
}

/* NULL if it has none. */
static inline Probes *probes_of(lua_State *L, const VmPrototype *prototype) {
    if (!probes_push(L, prototype)) return NULL;
    Probes *probes = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return probes;
}
