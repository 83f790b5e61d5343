#include "sim/session.h"

#include "core/assert.h"
#include "os/clock.h"

#include <inttypes.h>
#include <string.h>

bool session_open(Session *session, Game *game, const GameOptions *options, Error *error) {
    *session = (Session){
        .game = game,
        .rewind = {.game = game,
                   .history = {.arena = game->host.script.arena, .budget = options->history}}};
    if (game->host.reloadable) session->watcher = watcher_create(&game->folder);
    bool good = (session->watcher || !game->host.reloadable) && draw_list_init(&session->frame) &&
                draw_list_init(&session->spare);
    draw_list_begin(&session->frame, game->config.width, game->config.height);
    if (!good) return error_set(error, "runtime: out of memory");
    return replay_session_open(&session->replay_session, game, options, error);
}

bool session_close(Session *session) {
    bool recorded = replay_session_close(&session->replay_session);
    watcher_destroy(session->watcher);
    history_free(&session->rewind.history);
    draw_list_free(&session->frame);
    draw_list_free(&session->spare);
    return recorded;
}

bool session_is_running(const Session *session) {
    return !session->over && !session->redo.active && session->notices.trouble < TROUBLE_PAUSED;
}

/* Ends the session unless a snapshot or checkpoint was `taken`. Without it a failure could not be
 * undone, so going on might corrupt the game. */
static bool require_snapshot(Session *session, bool taken) {
    if (taken) return true;
    notices_say(&session->notices, "runtime: out of memory", true);
    session->game->host.quit_status = EXIT_GAME_FAILED;
    session->over = true;
    return false;
}

/* Records the present state in the history, as the start of all later ticks. */
static bool take_keyframe(Session *session) {
    if (session->needs_keyframe) replay_session_edited(&session->replay_session);
    session->needs_keyframe = session->just_reloaded = false;
    return !session->watcher || require_snapshot(session, rewind_snapshot(&session->rewind, true));
}

/* Handles the outcome of a run. Returns false if it left the game's state broken, in which case any
 * failure is shown as `trouble`, and the caller must restore a good state. */
static bool handle_outcome(Session *session, Outcome outcome, Trouble trouble) {
    if (outcome == OUTCOME_QUIT || outcome == OUTCOME_CLOSED) session->over = true;
    if (outcome == OUTCOME_DONE || outcome == OUTCOME_QUIT) return true;
    if (outcome == OUTCOME_FAILED)
        notices_fail(&session->notices, session->game,
                     session->watcher ? trouble : TROUBLE_STOPPED);
    if (!session->watcher) session->loaded = false;
    return false;
}

/* How to show that the source does not load: a running game carries on under a banner. */
static Trouble load_trouble(const Session *session) {
    return session->loaded && session->notices.trouble != TROUBLE_PAUSED ? TROUBLE_BANNER
                                                                         : TROUBLE_PAUSED;
}

static void show_replay_messages(Session *session) {
    if (session->replay_session.messages[0])
        notices_say(&session->notices, session->replay_session.messages, true);
    session->replay_session.messages[0] = '\0';
}

/* Replaces the game by the one that `start` loads, and puts that at `first_tick` of the log. */
static bool start_with(Session *session, Outcome start(Game *, Effects), Effects effects,
                       int64_t first_tick) {
    Game *game = session->game;
    if (session->loaded && session->watcher &&
        !require_snapshot(session, rewind_save_checkpoint(&session->rewind)))
        return false;
    if (!handle_outcome(session, start(game, effects), load_trouble(session))) {
        if (session->loaded) rewind_restore_checkpoint(&session->rewind);
        return false;
    }
    game->log_tick = first_tick;
    session->rewind.code_version = session->code_version;
    session->loaded = true;
    audio_sync_restart(&session->audio_sync);
    session->notices.trouble = TROUBLE_NONE;
    session->changes++;
    return take_keyframe(session);
}

bool session_start(Session *session) {
    bool first = !session->loaded;
    /* If the old game carries on, rewinding or redoing it needs the saves that it started with. */
    Saves *saves = &session->game->saves, earlier = *saves;
    saves->known = NULL;
    saves->count = 0;
    bool started = start_with(session, game_start, EFFECTS_LIVE, 0);
    saves_forget(started || first ? &earlier : saves);
    if (!started && !first) *saves = earlier;
    if (started) {
        session->newest_tick = session->redone_tick = 0;
        session->edited = session->console_changed = session->merge_failed = false;
        game_reset_log(session->game);
    }
    if (started || first) replay_session_begin(&session->replay_session);
    show_replay_messages(session);
    return started;
}

static void restart_if_wanted(Session *session) {
    Game *game = session->game;
    if (!game->host.restart_wanted || session->over) return;
    Effects effects = game->log_tick < session->newest_tick ? EFFECTS_MUTED : EFFECTS_LIVE;
    start_with(session, game_restart, effects, game->log_tick);
}

/* If the game has been rewound to before the last edit, applies the newest source to it. */
static void merge_newest_code(Session *session) {
    Game *game = session->game;
    session->needs_keyframe = false;
    if (session->rewind.code_version == session->code_version ||
        !require_snapshot(session, rewind_save_checkpoint(&session->rewind)))
        return;
    Report ignored;
    Outcome outcome = game_merge(game, &ignored);
    if (outcome == OUTCOME_DONE) outcome = game_announce_reload(game, EFFECTS_MUTED);
    game->host.restart_wanted = false;
    if (outcome != OUTCOME_QUIT && handle_outcome(session, outcome, load_trouble(session))) {
        session->rewind.code_version = session->code_version;
        session->needs_keyframe = session->has_garbage = session->merged_since_tick = true;
    } else {
        rewind_restore_checkpoint(&session->rewind);
    }
}

static void undo(Session *session, int64_t tick) {
    rewind_undo(&session->rewind, tick);
    if (!session->over) merge_newest_code(session);
    session->changes++;
}

/* Like handle_outcome, but also restores a broken game, to the end of `tick`. */
static bool handle_outcome_or_undo(Session *session, Outcome outcome, int64_t tick) {
    if (handle_outcome(session, outcome, TROUBLE_PAUSED)) return true;
    if (!session->loaded) return false;
    if (outcome == OUTCOME_FAILED && session->edited) notices_offer_redo(&session->notices);
    undo(session, tick);
    return false;
}

/* Runs a tick that has been played before. After an edit it may now fail or quit; then it is
 * undone, and the result is false. */
static bool replay_tick(Session *session) {
    Game *game = session->game;
    int64_t before = game->log_tick;
    Outcome outcome = rewind_tick(&session->rewind);
    if (outcome == OUTCOME_QUIT) {
        notices_say(&session->notices, "the game would quit in the next tick", true);
        rewind_undo(&session->rewind, before);
    }
    if (outcome == OUTCOME_QUIT || !handle_outcome_or_undo(session, outcome, before)) return false;
    /* If an edit, the console or a restart changed the game after this tick, go on from that. */
    const Snapshot *next = history_find(&session->rewind.history, game->log_tick);
    if (next->keyframe && next->tick == game->log_tick)
        rewind_restore(&session->rewind, game->log_tick);
    restart_if_wanted(session);
    return true;
}

void session_tick(Session *session) {
    Game *game = session->game;
    if (!session_is_running(session) || (session->needs_keyframe && !take_keyframe(session)))
        return;
    int64_t before = game->log_tick;
    ASSERT(before <= session->newest_tick);
    session->merged_since_tick = session->draw_awaits_tick = false;
    if (before < session->newest_tick) {
        replay_tick(session);
        return;
    }
    double start = clock_now();
    Outcome outcome = replay_session_tick(&session->replay_session);
    session->rewind.replay_cost += clock_now() - start;
    show_replay_messages(session);
    if (!handle_outcome_or_undo(session, outcome, before)) return;
    session->newest_tick = game->log_tick;
    restart_if_wanted(session);
}

void session_draw(Session *session, double alpha) {
    Game *game = session->game;
    if (!session_is_running(session)) return;
    if (session->draw_awaits_tick && !session->paused) return;
    Outcome outcome = game_draw(game, &session->spare, alpha);
    session->draw_awaits_tick =
        outcome == OUTCOME_FAILED && session->merged_since_tick && !session->paused;
    if (session->draw_awaits_tick) undo(session, game->log_tick);
    if (session->draw_awaits_tick || !handle_outcome_or_undo(session, outcome, game->log_tick))
        return;
    DrawList drawn = session->spare;
    session->spare = session->frame;
    session->frame = drawn;
    restart_if_wanted(session);
}

static void reload(Session *session) {
    Game *game = session->game;
    if (!require_snapshot(session, rewind_save_checkpoint(&session->rewind))) return;
    Report report;
    Outcome outcome = game_merge(game, &report);
    /* If a file changed during the merge, the merge may have seen half of a save. */
    bool torn = outcome != OUTCOME_CLOSED && watcher_disturbed(session->watcher);
    if (!torn && outcome == OUTCOME_DONE) outcome = game_announce_reload(game, EFFECTS_LIVE);
    if (torn || !handle_outcome(session, outcome, load_trouble(session))) {
        rewind_restore_checkpoint(&session->rewind);
        session->merge_failed = true;
        return;
    }
    session->edited = session->merged_since_tick = true;
    session->merge_failed = false;
    session->rewind.code_version = ++session->code_version;
    session->changes++;
    replay_session_edited(&session->replay_session);
    session->notices.trouble = TROUBLE_NONE;
    /* The keyframe waits until the edit is on the screen and its garbage has been collected. */
    session->needs_keyframe = session->has_garbage = session->just_reloaded = true;
    for (AssetId id = 1; id <= game->assets.count; id++)
        assets_at(&game->assets, id)->unreported = false;
    notices_say(&session->notices, report.text, false);
    restart_if_wanted(session);
}

void session_follow_files(Session *session) {
    if (!session->watcher || session->redo.active) return;
    Error why;
    WatchResult result = watcher_poll(session->watcher, &why);
    if (result == WATCH_STALLED) notices_say(&session->notices, why.message, true);
    if (result != WATCH_SAVED) return;
    assets_refresh(&session->game->assets);
    if (session->loaded) {
        reload(session);
    } else if (session_start(session)) {
        notices_say(&session->notices, "started", false);
    }
}

/* Left to the collector's own pace, the garbage would swell every snapshot, and its collection
 * would fall in the middle of the next reload. */
void session_collect(Session *session) {
    Game *game = session->game;
    if (!session->has_garbage || !session_is_running(session)) return;
    session->has_garbage = false;
    if (handle_outcome_or_undo(session, game_collect(game), game->log_tick) &&
        session->just_reloaded)
        take_keyframe(session);
}

void session_use_idle_time(Session *session, double spare) {
    /* A checksum and a snapshot each read the whole game, so they are kept apart. */
    bool near_check = replay_session_is_near_check(&session->replay_session);
    if (session->has_garbage) {
        session_collect(session);
    } else if (session->watcher && session_is_running(session) && !session->needs_keyframe &&
               !near_check) {
        rewind_snapshot_if_due(&session->rewind, spare);
    }
}

bool session_seek(Session *session, int64_t tick, double seconds) {
    Game *game = session->game;
    ASSERT(session->loaded && session->watcher);
    double deadline = clock_now() + seconds;
    if (tick < rewind_oldest(&session->rewind)) tick = rewind_oldest(&session->rewind);
    if (tick > session->newest_tick) tick = session->newest_tick;
    if (session->notices.trouble == TROUBLE_PAUSED) session->notices.trouble = TROUBLE_NONE;
    if (session->needs_keyframe || tick < game->log_tick ||
        history_find(&session->rewind.history, tick)->tick > game->log_tick) {
        rewind_restore(&session->rewind, tick);
    }
    session->needs_keyframe = session->just_reloaded = false;
    session->changes++;
    audio_sync_jump(&session->audio_sync);
    while (game->log_tick < tick && session_is_running(session)) {
        if (!replay_tick(session)) return true;
        if (game->log_tick < tick && clock_now() > deadline) return false;
    }
    if (session_is_running(session) && session->notices.trouble != TROUBLE_BANNER)
        merge_newest_code(session);
    return true;
}

void session_resume(Session *session) {
    Game *game = session->game;
    if (session->notices.trouble == TROUBLE_PAUSED) session->notices.trouble = TROUBLE_NONE;
    if (session->needs_keyframe) take_keyframe(session);
    if (game->log_tick == session->newest_tick) return;
    if (game->log_tick < session->redone_tick) {
        /* The recording holds the redone game, which is not the one that now goes on. */
        replay_session_edited(&session->replay_session);
        session->redone_tick = 0;
        session->edited = true;
    }
    history_keep(&session->rewind.history, 0, game->log_tick);
    game->log.count = input_log_find(&game->log, game->log_tick + 1);
    session->newest_tick = game->log_tick;
    if (game->replay_end > game->log_tick) game->replay_end = game->log_tick;
    replay_session_rewound(&session->replay_session);
}

void session_begin_redo(Session *session) {
    ASSERT(session->loaded && session->watcher);
    require_snapshot(session,
                     redo_begin(&session->redo, &session->rewind, &session->replay_session));
}

static void adopt_redone_game(Session *session) {
    bool lost_console_changes = session->console_changed;
    int64_t tick = session->redone_tick = session->redo.goal;
    if (session->merge_failed) {
        session->code_version++;
        replay_session_edited(&session->replay_session);
    }
    replay_session_commit_redo(&session->replay_session, session->newest_tick);
    session->rewind.code_version = session->code_version;
    session->edited = session->console_changed = session->merge_failed = false;
    session->needs_keyframe = session->has_garbage = false;
    session->notices.trouble = TROUBLE_NONE;
    session->changes++;
    audio_sync_jump(&session->audio_sync);
    if (!take_keyframe(session)) return;
    /* A game that is large for its --history keeps no snapshot besides the newest. */
    bool can_undo = rewind_oldest(&session->rewind) < tick;
    char text[200];
    snprintf(text, sizeof text, "redone up to tick %" PRId64 "%s.%s", tick,
             lost_console_changes ? ", without what the console changed" : "",
             can_undo ? " To undo it, press F6 and go back past the green mark." : "");
    notices_say(&session->notices, text, false);
}

static void report_failed_redo(Session *session, Outcome outcome) {
    const Redo *redo = &session->redo;
    bool failed = outcome == OUTCOME_FAILED;
    if (failed) game_print_failure(session->game);
    char place[80] = "while it loads";
    if (redo->reached > 0)
        snprintf(place, sizeof place, "in tick %" PRId64 " of %" PRId64, redo->reached, redo->goal);
    Report report;
    snprintf(report.text, sizeof report.text,
             "not redone, and the game is as it was: the new code %s %s%s%s",
             failed ? "fails" : "quits", place, failed ? "\n" : "",
             failed ? session->game->host.script.failure.message : "");
    notices_say(&session->notices, report.text, true);
}

void session_advance_redo(Session *session, double seconds) {
    Outcome outcome = redo_advance(&session->redo, seconds);
    if (outcome == OUTCOME_CLOSED) {
        session->over = true;
    } else if (outcome != OUTCOME_DONE) {
        report_failed_redo(session, outcome);
    } else if (!session->redo.active) {
        adopt_redone_game(session);
    }
}

void session_cancel_redo(Session *session) {
    redo_cancel(&session->redo);
    notices_say(&session->notices, "redo cancelled, and the game is as it was", false);
}

void session_describe(Session *session, BodyPlace body, Report *fields) {
    handle_outcome_or_undo(session, game_describe(session->game, body, fields),
                           session->game->log_tick);
}

bool session_evaluate(Session *session, const char *source, Report *answer) {
    Game *game = session->game;
    snprintf(answer->text, sizeof answer->text, "there is no game yet: it has not loaded");
    if (!session->loaded || !require_snapshot(session, rewind_save_checkpoint(&session->rewind)))
        return false;
    bool changed;
    Outcome outcome = game_command(game, source, answer, &changed);
    if (outcome == OUTCOME_QUIT || outcome == OUTCOME_CLOSED) session->over = true;
    if (outcome == OUTCOME_FAILED || outcome == OUTCOME_CLOSED) {
        snprintf(answer->text, sizeof answer->text, "%s", game->host.script.failure.message);
        rewind_restore_checkpoint(&session->rewind);
        return false;
    }
    if (changed) replay_session_edited(&session->replay_session);
    session->console_changed |= changed;
    /* In the past, a line that changed nothing must not discard the later snapshots. */
    if (changed || game->log_tick == session->newest_tick) take_keyframe(session);
    session->changes++;
    restart_if_wanted(session);
    return true;
}
