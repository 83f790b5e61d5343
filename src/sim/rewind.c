#include "sim/rewind.h"

#include "os/clock.h"

/* All in seconds. */
#define WANTED_SPAN 60.0
#define LONGEST_SPAN 300.0
#define LONGEST_GAP 2.0   /* Of play, between snapshots. */
#define WORTH_SAVING 0.01 /* Of running forward. */
#define RARELY 30.0       /* Between snapshots that cost a frame. */

#define SHARE_OF_TIME 0.02

static int64_t ticks_in(const Rewind *rewind, double seconds) {
    return llround(seconds * rewind->game->config.tick_rate);
}

bool rewind_snapshot(Rewind *rewind, bool fixed) {
    int64_t steps = rewind->game->steps;
    Snapshot entry = {.steps = steps, .code = rewind->code, .fixed = fixed};
    bool taken = history_add(&rewind->history, entry, steps - ticks_in(rewind, WANTED_SPAN));
    rewind->snapshot_at = clock_now();
    rewind->replay_cost = 0;
    history_keep(&rewind->history, steps - ticks_in(rewind, LONGEST_SPAN), steps);
    return taken;
}

void rewind_snapshot_if_due(Rewind *rewind, double spare) {
    History *history = &rewind->history;
    int64_t gap = rewind->game->steps - history->all[history->count - 1].steps;
    if (!arena_prepare_snapshot(history->arena, &history->draft) || gap <= 0) return;
    double now = clock_now(), waited = now - rewind->snapshot_at;
    bool useful = rewind->replay_cost >= WORTH_SAVING || gap >= ticks_in(rewind, LONGEST_GAP);
    bool cheap = waited * SHARE_OF_TIME >= rewind->snapshot_cost;
    bool unseen = rewind->snapshot_cost <= fmax(spare, WORTH_SAVING / 2) || waited >= RARELY;
    if (useful && cheap && unseen && rewind_snapshot(rewind, false))
        rewind->snapshot_cost = rewind->snapshot_at - now;
}

static void restore(Rewind *rewind, const ArenaSnapshot *snapshot, int64_t steps, unsigned code) {
    Game *game = rewind->game;
    arena_restore(game->host.script.arena, snapshot);
    game->steps = steps;
    game->host.script.muted = game->host.restart_wanted = false;
    rewind->code = code;
    game_read_config(game);
}

bool rewind_keep_draft(Rewind *rewind) {
    rewind->draft_steps = rewind->game->steps;
    rewind->draft_code = rewind->code;
    return arena_snapshot(rewind->history.arena, &rewind->history.draft);
}

void rewind_restore_draft(Rewind *rewind) {
    restore(rewind, &rewind->history.draft, rewind->draft_steps, rewind->draft_code);
}

void rewind_restore(Rewind *rewind, int64_t steps) {
    const Snapshot *entry = history_find(&rewind->history, steps);
    restore(rewind, &entry->snapshot, entry->steps, entry->code);
    rewind->replay_cost = 0;
}

Outcome rewind_tick(Rewind *rewind) {
    Host *host = &rewind->game->host;
    int quit_status = host->quit_status;
    double start = clock_now();
    host->script.muted = true;
    Outcome outcome = game_tick(rewind->game);
    host->script.muted = false;
    host->quit_status = quit_status;
    rewind->replay_cost += clock_now() - start;
    return outcome;
}

void rewind_undo(Rewind *rewind, int64_t steps) {
    Game *game = rewind->game;
    Failure failure = game->host.script.failure;
    rewind_restore(rewind, steps);
    while (game->steps < steps) {
        if (rewind_tick(rewind) == OUTCOME_DONE) continue;
        rewind_restore(rewind, steps);
        break;
    }
    game->host.restart_wanted = false;
    game->host.script.failure = failure;
}

int64_t rewind_oldest(const Rewind *rewind) {
    return rewind->history.all[0].steps;
}
