#include "sim/history.h"

#include "core/list.h"

#include <string.h>

/* Its memory becomes the draft's, if that has none: fresh pages cost more than the copy does. */
static void drop(History *history, size_t index) {
    Snapshot *gone = &history->all[index];
    if (history->draft.bytes) {
        arena_snapshot_free(&gone->snapshot);
    } else {
        history->draft = gone->snapshot;
    }
    memmove(gone, gone + 1, (--history->count - index) * sizeof *gone);
}

size_t history_bytes(const History *history) {
    size_t bytes = history->draft.capacity;
    for (size_t i = 0; i < history->count; i++) bytes += history->all[i].snapshot.capacity;
    return bytes;
}

/* The one whose loss leaves the shortest gap, or else the oldest. */
static size_t least_needed(const History *history, int64_t wanted) {
    const Snapshot *all = history->all;
    size_t best = 0;
    if (all[1].steps <= wanted) return best;
    for (size_t i = 1; i + 1 < history->count; i++) {
        int64_t gap = all[i + 1].steps - all[i - 1].steps;
        if (!all[i].fixed && (!best || gap < all[best + 1].steps - all[best - 1].steps)) best = i;
    }
    return best;
}

bool history_add(History *history, Snapshot entry, int64_t wanted) {
    Snapshot *all = list_grown(history->all, history->count, sizeof *all);
    if (all) history->all = all;
    if (!all || !arena_snapshot(history->arena, &history->draft)) return false;
    entry.snapshot = history->draft;
    history->draft = (ArenaSnapshot){0};
    while (history->count && all[history->count - 1].steps >= entry.steps) {
        const Snapshot *last = &all[history->count - 1];
        entry.fixed |= last->fixed && last->steps == entry.steps;
        drop(history, history->count - 1);
    }
    all[history->count++] = entry;
    while (history->count > 1) {
        size_t next_draft = history->draft.bytes ? 0 : entry.snapshot.capacity;
        if (history_bytes(history) + next_draft <= history->budget) break;
        drop(history, least_needed(history, wanted));
    }
    return true;
}

void history_keep(History *history, int64_t first, int64_t last) {
    while (history->count > 1 && history->all[history->count - 1].steps > last)
        drop(history, history->count - 1);
    while (history->count > 1 && history->all[1].steps <= first) drop(history, 0);
}

const Snapshot *history_find(const History *history, int64_t steps) {
    size_t index = history->count - 1;
    while (index > 0 && history->all[index].steps > steps) index--;
    return &history->all[index];
}

void history_free(History *history) {
    for (size_t i = 0; i < history->count; i++) arena_snapshot_free(&history->all[i].snapshot);
    arena_snapshot_free(&history->draft);
    free(history->all);
    *history = (History){.arena = history->arena, .budget = history->budget};
}
