/* Matches the objects of two recordings, as far as that is beyond doubt.
 *
 * This is the quick first pass of a reload. It follows the same rules as lua/reload/match.lua, but
 * only their easy cases, so that Lua has to look at little more than what an edit changed. Only
 * src/script includes this. */
#pragma once

#include "script/recording_pairs.h"

typedef struct MatchInput {
    int live_objects;        /* The stack index of the old recording's list of objects. */
    int tags[VERSION_COUNT]; /* Likewise, of the tags of the objects that are not tables. */
    int known;               /* Likewise, of a table from old numbers to the new ones that match. */
} MatchInput;

/* `matching` starts with no partners. Two objects can match only if their tags are equal. */
void matching_run(lua_State *L, Matching *matching, MatchInput input);
