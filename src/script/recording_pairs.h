/* Two recordings, an old and a new, with the pairs of objects that have been matched so far.
 * Functions that take one number name a matched pair by its new object. Only src/script includes
 * this. */
#pragma once

#include "script/recording.h"

typedef enum Version { VERSION_OLD, VERSION_NEW, VERSION_COUNT } Version;

typedef enum ObjectFlag {
    FLAG_MATCHED = 1,
    FLAG_CONTESTED = 2, /* Its holders disagree about its match, so the choice is left to Lua. */
    FLAG_SEALED = 4,    /* No match may be drawn from what it holds. */
    FLAG_WORLD = 8,     /* Its items are bodies, which follow the tables that hold them. */
    FLAG_SHOWN = 16,    /* Lua gets a node for it. */
    FLAG_ON_PATH = 32,  /* It is on the way from the root to an object that is shown. */
    FLAG_RETUNED = 64   /* It is not shown, but has new plain values for the game. */
} ObjectFlag;

/* The arrays have a place for each object, and an unused one at 0. */
typedef struct Matching {
    const Recording *recordings[VERSION_COUNT];
    uint32_t
        *partners[VERSION_COUNT]; /* Its match if FLAG_MATCHED is set, else a candidate or 0. */
    uint8_t *flags[VERSION_COUNT];
} Matching;

/* Zero if the object is not matched. */
static inline uint32_t match_of(const Matching *matching, Version version, uint32_t object) {
    return matching->flags[version][object] & FLAG_MATCHED ? matching->partners[version][object]
                                                           : 0;
}

void open_pair(const Matching *matching, uint32_t new, RecordReader readers[VERSION_COUNT]);

/* The objects among the items of a matched pair, or among its keys. */
typedef struct Sequences {
    uint32_t *objects[VERSION_COUNT];
    uint32_t counts[VERSION_COUNT];
    bool of_world;
} Sequences;

Sequences read_sequences(lua_State *L, const Matching *matching, uint32_t new, bool keys);
void free_sequences(lua_State *L, Sequences *sequences);

typedef void MemberVisitor(void *context, RecordedValue old, RecordedValue new);

/* Calls `visit`, unless it is NULL, with the two values of each member whose keys match. Returns
 * true if both objects have the same members with the same values. */
bool join_members(lua_State *L, const Matching *matching, uint32_t new, MemberVisitor *visit,
                  void *context);

/* Says whether a matched pair that differs only in the plain values of named fields may be left out
 * of what Lua is shown. */
typedef bool MayRetune(lua_State *L, const Matching *matching, uint32_t new);

/* Sets FLAG_SHOWN on all but the matched objects whose entries are the same on both sides. After
 * the first `most_shown` pairs of the kind that `may_retune` is asked about, those that it allows
 * get FLAG_RETUNED instead. */
void matching_mark_differences(lua_State *L, Matching *matching, MayRetune *may_retune,
                               lua_Integer most_shown);

/* For each object, the one from which it was first reached. The caller frees it. */
uint32_t *recording_parents(lua_State *L, const Recording *recording);

/* An array with a place for each of `count` objects, and an unused one at 0. The caller frees it.
 */
void *allocate_zeroed(lua_State *L, size_t count, size_t size);
