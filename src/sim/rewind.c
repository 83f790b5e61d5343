#include "sim/rewind.h"

#include "core/assert.h"
#include "os/clock.h"

/* In seconds of play. */
#define WANTED_SPAN 60.0   /* When memory is short, snapshots are thinned out to reach this far. */
#define LONGEST_SPAN 300.0 /* The history never reaches further back than this. */
#define LONGEST_GAP 2.0    /* A snapshot is useful this long after the last one. */

/* In real seconds. */
#define WORTH_SAVING 0.01 /* It is also useful once replaying from the last takes this long. */
#define RARELY 30.0       /* The least time between snapshots that make a frame late. */

#define SHARE_OF_TIME 0.02 /* The most of the real time that may go on snapshots. */

static int64_t ticks_in(const Rewind *rewind, double seconds) {
    return llround(seconds * rewind->game->config.tick_rate);
}

bool rewind_snapshot(Rewind *rewind, bool keyframe) {
    int64_t tick = rewind->game->log_tick;
    Snapshot entry = {.tick = tick, .code_version = rewind->code_version, .keyframe = keyframe};
    bool taken = history_add(&rewind->history, entry, tick - ticks_in(rewind, WANTED_SPAN));
    rewind->snapshot_at = clock_now();
    rewind->replay_cost = 0;
    history_keep(&rewind->history, tick - ticks_in(rewind, LONGEST_SPAN), tick);
    return taken;
}

void rewind_snapshot_if_due(Rewind *rewind, double spare) {
    History *history = &rewind->history;
    ASSERT(history->count > 0);
    int64_t gap = rewind->game->log_tick - history->all[history->count - 1].tick;
    if (!arena_prepare_snapshot(history->arena, &history->checkpoint) || gap <= 0) return;
    double now = clock_now(), waited = now - rewind->snapshot_at;
    bool useful = rewind->replay_cost >= WORTH_SAVING || gap >= ticks_in(rewind, LONGEST_GAP);
    bool cheap = waited * SHARE_OF_TIME >= rewind->snapshot_cost;
    bool unseen = rewind->snapshot_cost <= fmax(spare, WORTH_SAVING / 2) || waited >= RARELY;
    if (useful && cheap && unseen && rewind_snapshot(rewind, false))
        rewind->snapshot_cost = rewind->snapshot_at - now;
}

static void restore(Rewind *rewind, const ArenaSnapshot *snapshot, int64_t tick,
                    unsigned code_version) {
    Game *game = rewind->game;
    arena_restore(game->host.script.arena, snapshot);
    game->log_tick = tick;
    game->host.restart_wanted = false;
    rewind->code_version = code_version;
    game_read_config(game);
}

bool rewind_save_checkpoint(Rewind *rewind) {
    rewind->checkpoint_tick = rewind->game->log_tick;
    rewind->checkpoint_code_version = rewind->code_version;
    return arena_snapshot(rewind->history.arena, &rewind->history.checkpoint);
}

void rewind_restore_checkpoint(Rewind *rewind) {
    ASSERT(rewind->history.checkpoint.size > 0);
    restore(rewind, &rewind->history.checkpoint, rewind->checkpoint_tick,
            rewind->checkpoint_code_version);
}

void rewind_restore(Rewind *rewind, int64_t tick) {
    const Snapshot *entry = history_find(&rewind->history, tick);
    restore(rewind, &entry->copy, entry->tick, entry->code_version);
    rewind->replay_cost = 0;
}

Outcome rewind_tick(Rewind *rewind) {
    Host *host = &rewind->game->host;
    int quit_status = host->quit_status;
    double start = clock_now();
    Outcome outcome = game_tick(rewind->game, EFFECTS_MUTED);
    host->quit_status = quit_status;
    rewind->replay_cost += clock_now() - start;
    return outcome;
}

void rewind_undo(Rewind *rewind, int64_t tick) {
    Game *game = rewind->game;
    Failure failure = game->host.script.failure;
    rewind_restore(rewind, tick);
    while (game->log_tick < tick) {
        if (rewind_tick(rewind) == OUTCOME_DONE) continue;
        rewind_restore(rewind, tick);
        break;
    }
    game->host.restart_wanted = false;
    game->host.script.failure = failure;
}

int64_t rewind_oldest(const Rewind *rewind) {
    ASSERT(rewind->history.count > 0);
    return rewind->history.all[0].tick;
}
