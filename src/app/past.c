#include "app/past.h"

#include "platform/clock.h"

/* All in seconds. */
#define WANTED_SPAN 60.0
#define LONGEST_SPAN 300.0
#define LONGEST_GAP 2.0   /* Of play, between snapshots. */
#define WORTH_SAVING 0.01 /* Of running forward. */
#define RARELY 30.0       /* Between snapshots that cost a frame. */

#define SHARE_OF_TIME 0.02

static int64_t ticks_in(const Past *past, double seconds) {
    return llround(seconds * past->game->config.tick_rate);
}

bool past_mark(Past *past, bool fixed) {
    int64_t steps = past->game->steps;
    Keepsake keepsake = {.steps = steps, .code = past->code, .fixed = fixed};
    bool taken = history_add(&past->history, keepsake, steps - ticks_in(past, WANTED_SPAN));
    past->marked_at = clock_now();
    past->replay_cost = 0;
    history_keep(&past->history, steps - ticks_in(past, LONGEST_SPAN), steps);
    return taken;
}

void past_mark_if_due(Past *past, double spare) {
    History *history = &past->history;
    int64_t gap = past->game->steps - history->all[history->count - 1].steps;
    if (!arena_prepare_snapshot(history->arena, &history->draft) || gap <= 0) return;
    double now = clock_now(), waited = now - past->marked_at;
    bool useful = past->replay_cost >= WORTH_SAVING || gap >= ticks_in(past, LONGEST_GAP);
    bool cheap = waited * SHARE_OF_TIME >= past->mark_cost;
    bool unseen = past->mark_cost <= fmax(spare, WORTH_SAVING / 2) || waited >= RARELY;
    if (useful && cheap && unseen && past_mark(past, false))
        past->mark_cost = past->marked_at - now;
}

static void restore(Past *past, const ArenaSnapshot *snapshot, int64_t steps, unsigned code) {
    Game *game = past->game;
    arena_restore(game->host.script.arena, snapshot);
    game->steps = steps;
    game->host.script.muted = game->host.restart_wanted = false;
    past->code = code;
    game_read_config(game);
}

bool past_keep_draft(Past *past) {
    past->draft_steps = past->game->steps;
    past->draft_code = past->code;
    return arena_snapshot(past->history.arena, &past->history.draft);
}

void past_restore_draft(Past *past) {
    restore(past, &past->history.draft, past->draft_steps, past->draft_code);
}

void past_restore(Past *past, int64_t steps) {
    const Keepsake *keepsake = history_find(&past->history, steps);
    restore(past, &keepsake->snapshot, keepsake->steps, keepsake->code);
    past->replay_cost = 0;
}

Outcome past_tick(Past *past) {
    Host *host = &past->game->host;
    int quit_status = host->quit_status;
    double start = clock_now();
    host->script.muted = true;
    Outcome outcome = game_tick(past->game);
    host->script.muted = false;
    host->quit_status = quit_status;
    past->replay_cost += clock_now() - start;
    return outcome;
}

void past_undo(Past *past, int64_t steps) {
    Game *game = past->game;
    Failure failure = game->host.script.failure;
    past_restore(past, steps);
    while (game->steps < steps) {
        if (past_tick(past) == OUTCOME_DONE) continue;
        past_restore(past, steps);
        break;
    }
    game->host.restart_wanted = false;
    game->host.script.failure = failure;
}

int64_t past_oldest(const Past *past) {
    return past->history.all[0].steps;
}
