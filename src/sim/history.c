#include "sim/history.h"

#include "core/assert.h"
#include "core/list.h"

#include <string.h>

/* If the checkpoint has no memory, it takes the dropped snapshot's, because getting new pages from
 * the system takes longer than copying the arena into them. */
static void drop(History *history, size_t index) {
    ASSERT(index < history->count);
    Snapshot *gone = &history->all[index];
    if (history->checkpoint.bytes) {
        arena_snapshot_free(&gone->copy);
    } else {
        history->checkpoint = gone->copy;
    }
    memmove(gone, gone + 1, (--history->count - index) * sizeof *gone);
}

size_t history_bytes(const History *history) {
    size_t bytes = history->checkpoint.capacity;
    for (size_t i = 0; i < history->count; i++) bytes += history->all[i].copy.capacity;
    return bytes;
}

/* Chooses a snapshot to drop: the oldest, if tick `wanted` can be reached without it; else the
 * ordinary one whose loss leaves the shortest gap; else the oldest after all. */
static size_t least_needed(const History *history, int64_t wanted) {
    const Snapshot *all = history->all;
    size_t best = 0;
    if (all[1].tick <= wanted) return best;
    for (size_t i = 1; i + 1 < history->count; i++) {
        int64_t gap = all[i + 1].tick - all[i - 1].tick;
        if (!all[i].keyframe && (!best || gap < all[best + 1].tick - all[best - 1].tick)) best = i;
    }
    return best;
}

bool history_add(History *history, Snapshot entry, int64_t wanted) {
    Snapshot *all = list_grown(history->all, history->count, sizeof *all);
    if (all) history->all = all;
    if (!all || !arena_snapshot(history->arena, &history->checkpoint)) return false;
    entry.copy = history->checkpoint;
    history->checkpoint = (ArenaSnapshot){0};
    while (history->count && all[history->count - 1].tick >= entry.tick) {
        const Snapshot *last = &all[history->count - 1];
        entry.keyframe |= last->keyframe && last->tick == entry.tick;
        drop(history, history->count - 1);
    }
    ASSERT(history->count == 0 || all[history->count - 1].tick < entry.tick);
    all[history->count++] = entry;
    while (history->count > 1) {
        /* Leave room for the checkpoint, which the next snapshot or reload will need. */
        size_t next_checkpoint = history->checkpoint.bytes ? 0 : entry.copy.capacity;
        if (history_bytes(history) + next_checkpoint <= history->budget) break;
        drop(history, least_needed(history, wanted));
    }
    return true;
}

void history_keep(History *history, int64_t first, int64_t last) {
    while (history->count > 1 && history->all[history->count - 1].tick > last)
        drop(history, history->count - 1);
    while (history->count > 1 && history->all[1].tick <= first) drop(history, 0);
}

const Snapshot *history_find(const History *history, int64_t tick) {
    ASSERT(history->count > 0);
    size_t index = history->count - 1;
    while (index > 0 && history->all[index].tick > tick) index--;
    return &history->all[index];
}

void history_free(History *history) {
    for (size_t i = 0; i < history->count; i++) arena_snapshot_free(&history->all[i].copy);
    arena_snapshot_free(&history->checkpoint);
    free(history->all);
    *history = (History){.arena = history->arena, .budget = history->budget};
}
