#include "sim/redo.h"

#include "core/assert.h"
#include "os/clock.h"

bool redo_begin(Redo *redo, Rewind *rewind, ReplaySession *replay_session) {
    ASSERT(!redo->active);
    if (!rewind_save_checkpoint(rewind)) return false;
    *redo = (Redo){.active = true,
                   .goal = rewind->game->log_tick,
                   .rewind = rewind,
                   .replay_session = replay_session};
    replay_session_begin_redo(replay_session);
    return true;
}

static Outcome restart_if_wanted(Game *game, Outcome outcome) {
    bool wanted = outcome == OUTCOME_DONE && game->host.restart_wanted;
    return wanted ? game_restart(game, EFFECTS_MUTED) : outcome;
}

/* It draws after each tick, as a headless run does, because games do keep state in rt.draw: caches,
 * and immediate-mode buttons. */
static Outcome run_tick(Redo *redo) {
    Game *game = redo->rewind->game;
    Outcome outcome = restart_if_wanted(game, replay_session_redo_tick(redo->replay_session));
    return outcome == OUTCOME_DONE ? restart_if_wanted(game, game_draw_unseen(game)) : outcome;
}

static Outcome run_until(Redo *redo, double deadline) {
    Game *game = redo->rewind->game;
    Outcome outcome = OUTCOME_DONE;
    if (redo->loaded) {
        game_read_config(game);
    } else {
        redo->loaded = true;
        game->log_tick = 0;
        outcome = game_load(game, EFFECTS_MUTED);
    }
    while (outcome == OUTCOME_DONE && game->log_tick < redo->goal) {
        outcome = run_tick(redo);
        if (clock_now() > deadline) break;
    }
    redo->reached = game->log_tick;
    return outcome;
}

Outcome redo_advance(Redo *redo, double seconds) {
    ASSERT(redo->active);
    Game *game = redo->rewind->game;
    Config shown = game->config;
    int quit_status = game->host.quit_status;
    Outcome outcome = run_until(redo, clock_now() + seconds);
    game->host.quit_status = quit_status;
    if (outcome != OUTCOME_DONE) {
        redo_cancel(redo);
    } else if (redo->reached == redo->goal) {
        redo->active = false;
    } else {
        /* The window follows `config`, and must not go through every size that the game has had. */
        game->config = shown;
    }
    return outcome;
}

void redo_cancel(Redo *redo) {
    ASSERT(redo->active);
    rewind_restore_checkpoint(redo->rewind);
    redo->active = false;
}
