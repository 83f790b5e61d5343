/* Snapshots of a game's past, within a budget of memory.
 *
 * Any tick since the oldest can be had by restoring the snapshot before it and running the logged
 * input forward. So one that follows a change which the log cannot repeat is `fixed`, and goes only
 * together with all before it. The newest is kept whatever the budget, as is one more, the draft.
 */
#pragma once

#include "core/arena.h"

typedef struct Snapshot {
    ArenaSnapshot snapshot;
    int64_t steps; /* Ticks run when it was taken. */
    unsigned code; /* Which version of the source it runs. */
    bool fixed;
} Snapshot;

/* Set the first two fields, and leave the rest zero. */
typedef struct History {
    Arena *arena;
    size_t budget;
    Snapshot *all; /* Oldest first. */
    size_t count;
    ArenaSnapshot draft; /* For undoing one step of work; its memory goes to the next keepsake. */
} History;

/* Takes a snapshot, in place of any at `entry.steps` or later. When memory is short, what is
 * older than `wanted` goes first, and then the rest grows sparse. False if malloc fails. */
bool history_add(History *history, Snapshot entry, int64_t wanted);

/* Drops what is not needed to reach the ticks from `first` to `last`. */
void history_keep(History *history, int64_t first, int64_t last);

/* The newest at or before `steps`, or else the oldest. There must be one. */
const Snapshot *history_find(const History *history, int64_t steps);

/* Including the draft. */
size_t history_bytes(const History *history);
void history_free(History *history);
