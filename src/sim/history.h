/* The snapshots of a game's past, kept within a memory budget.
 *
 * Any tick since the oldest snapshot can be reached by restoring the last snapshot before it and
 * replaying the logged input. That fails across a change which the log does not hold, such as an
 * edit, so a "keyframe" is taken after each. An ordinary snapshot can be dropped from between two
 * others to save memory; a keyframe is dropped only when it is the oldest.
 *
 * The newest snapshot and the checkpoint are kept even if they exceed the budget. */
#pragma once

#include "core/arena.h"

typedef struct Snapshot {
    ArenaSnapshot copy;
    int64_t tick;          /* The game's log tick when it was taken. */
    unsigned code_version; /* Which version of the source the game in it runs. */
    bool keyframe;
} Snapshot;

/* Set the first two fields, and leave the rest zero. */
typedef struct History {
    Arena *arena;
    size_t budget; /* In bytes. */
    Snapshot *all; /* Oldest first, and no two at the same tick. */
    size_t count;

    /* One more copy, for undoing a single operation such as a reload. history_add reuses its
     * memory, and so destroys it. */
    ArenaSnapshot checkpoint;
} History;

/* Copies the arena into `entry`, and adds that in place of any snapshots at `entry.tick` or later.
 * To stay within the budget it first drops what is not needed to reach tick `wanted`, and then
 * thins out the rest evenly. Returns false if malloc fails. */
bool history_add(History *history, Snapshot entry, int64_t wanted);

/* Drops the snapshots that are not needed to reach the ticks from `first` to `last`. */
void history_keep(History *history, int64_t first, int64_t last);

/* The newest snapshot at or before `tick`, or else the oldest. The history must not be empty. */
const Snapshot *history_find(const History *history, int64_t tick);

/* The memory in use, including the checkpoint's. */
size_t history_bytes(const History *history);
void history_free(History *history);
