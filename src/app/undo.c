#include "app/undo.h"

#include "platform/clock.h"

#define SHARE_OF_TIME 0.02

bool undo_mark(Undo *undo, const Game *game) {
    double start = clock_now();
    bool taken = arena_snapshot(game->host.script.arena, &undo->snapshot);
    if (taken) undo->steps = game->steps;
    undo->next_due = start + (clock_now() - start) / SHARE_OF_TIME;
    return taken;
}

void undo_mark_if_due(Undo *undo, const Game *game) {
    if (game->steps != undo->steps && clock_now() >= undo->next_due) undo_mark(undo, game);
}

static void restore(const Undo *undo, Game *game) {
    arena_restore(game->host.script.arena, &undo->snapshot);
    game->steps = undo->steps;
    game_read_config(game);
}

void undo_to(const Undo *undo, Game *game, int64_t steps) {
    Host *host = &game->host;
    Failure failure = host->script.failure;
    int quit_status = host->quit_status;
    restore(undo, game);
    while (game->steps < steps) {
        host->script.muted = true;
        if (game_tick(game) != OUTCOME_DONE) {
            restore(undo, game);
            break;
        }
    }
    host->script.muted = host->restart_wanted = false;
    host->script.failure = failure;
    host->quit_status = quit_status;
}

void undo_free(Undo *undo) {
    arena_snapshot_free(&undo->snapshot);
}
