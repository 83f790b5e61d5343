#include "sim/session.h"

#include "os/clock.h"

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
    return !session->over && session->notices.trouble < TROUBLE_PAUSED;
}

/* Without a snapshot nothing could be undone, and going on might corrupt the game. */
static bool insist(Session *session, bool taken) {
    if (taken) return true;
    notices_say(&session->notices, "runtime: out of memory", true);
    session->game->host.quit_status = EXIT_GAME_FAILED;
    session->over = true;
    return false;
}

/* Makes the game as it stands the start of all that follows. */
static bool fix(Session *session) {
    if (session->detached) replay_session_edited(&session->replay_session);
    session->detached = session->just_edited = false;
    return !session->watcher || insist(session, rewind_snapshot(&session->rewind, true));
}

/* True if the game came through. If not, it shows the failure, and the caller must undo. */
static bool came_through(Session *session, Outcome outcome, Trouble trouble) {
    if (outcome == OUTCOME_QUIT || outcome == OUTCOME_CLOSED) session->over = true;
    if (outcome == OUTCOME_DONE || outcome == OUTCOME_QUIT) return true;
    if (outcome == OUTCOME_FAILED)
        notices_fail(&session->notices, session->game,
                     session->watcher ? trouble : TROUBLE_STOPPED);
    if (!session->watcher) session->loaded = false;
    return false;
}

/* A source that does not load leaves a running game running, and any other paused. */
static Trouble load_trouble(const Session *session) {
    return session->loaded && session->notices.trouble != TROUBLE_PAUSED ? TROUBLE_BANNER
                                                                         : TROUBLE_PAUSED;
}

static void pass_on_news(Session *session) {
    if (session->replay_session.news[0])
        notices_say(&session->notices, session->replay_session.news, true);
    session->replay_session.news[0] = '\0';
}

static bool start_with(Session *session, Outcome start(Game *game), int64_t first_step) {
    Game *game = session->game;
    if (session->loaded && session->watcher &&
        !insist(session, rewind_keep_draft(&session->rewind)))
        return false;
    if (!came_through(session, start(game), load_trouble(session))) {
        if (session->loaded) rewind_restore_draft(&session->rewind);
        return false;
    }
    game->steps = first_step;
    session->rewind.code = session->code;
    session->loaded = true;
    audio_sync_restart(&session->audio_sync);
    session->notices.trouble = TROUBLE_NONE;
    session->changes++;
    return fix(session);
}

bool session_start(Session *session) {
    bool first = !session->loaded;
    bool started = start_with(session, game_start, 0);
    if (started) {
        session->newest = 0;
        game_reset_log(session->game);
    }
    if (started || first) replay_session_begin(&session->replay_session);
    pass_on_news(session);
    return started;
}

static void restart_if_wanted(Session *session) {
    Game *game = session->game;
    if (!game->host.restart_wanted || session->over) return;
    game->host.script.muted = game->steps < session->newest;
    start_with(session, game_restart, game->steps);
    game->host.script.muted = false;
}

/* Merges the newest source into a state from before it was saved. */
static void catch_up(Session *session) {
    Game *game = session->game;
    session->detached = false;
    if (session->rewind.code == session->code ||
        !insist(session, rewind_keep_draft(&session->rewind)))
        return;
    Report ignored;
    Outcome outcome = game_merge(game, &ignored);
    game->host.script.muted = true;
    if (outcome == OUTCOME_DONE) outcome = game_announce_reload(game);
    game->host.script.muted = game->host.restart_wanted = false;
    if (outcome != OUTCOME_QUIT && came_through(session, outcome, load_trouble(session))) {
        session->rewind.code = session->code;
        session->detached = session->untidy = true;
    } else {
        rewind_restore_draft(&session->rewind);
    }
}

/* As came_through, and goes back to tick `steps` if the game did not. */
static bool settle(Session *session, Outcome outcome, int64_t steps) {
    if (came_through(session, outcome, TROUBLE_PAUSED)) return true;
    if (!session->loaded) return false;
    rewind_undo(&session->rewind, steps);
    if (!session->over) catch_up(session);
    session->changes++;
    return false;
}

/* A tick of the past, which an edit may have made end otherwise. */
static bool tick_again(Session *session) {
    Game *game = session->game;
    int64_t before = game->steps;
    Outcome outcome = rewind_tick(&session->rewind);
    if (outcome == OUTCOME_QUIT) {
        notices_say(&session->notices, "the game would quit in the next tick", true);
        rewind_undo(&session->rewind, before);
    }
    if (outcome == OUTCOME_QUIT || !settle(session, outcome, before)) return false;
    /* The restart that was played has its own snapshot, and so do the edits and the console. */
    const Snapshot *next = history_find(&session->rewind.history, game->steps);
    if (next->fixed && next->steps == game->steps) rewind_restore(&session->rewind, game->steps);
    restart_if_wanted(session);
    return true;
}

void session_tick(Session *session) {
    Game *game = session->game;
    if (!session_is_running(session) || (session->detached && !fix(session))) return;
    int64_t before = game->steps;
    if (before < session->newest) {
        tick_again(session);
        return;
    }
    double start = clock_now();
    Outcome outcome = replay_session_tick(&session->replay_session);
    session->rewind.replay_cost += clock_now() - start;
    pass_on_news(session);
    if (!settle(session, outcome, before)) return;
    session->newest = game->steps;
    restart_if_wanted(session);
}

void session_draw(Session *session, double alpha) {
    Game *game = session->game;
    if (!session_is_running(session)) return;
    if (!settle(session, game_draw(game, &session->spare, alpha), game->steps)) return;
    DrawList drawn = session->spare;
    session->spare = session->frame;
    session->frame = drawn;
    restart_if_wanted(session);
}

static void reload(Session *session) {
    Game *game = session->game;
    if (!insist(session, rewind_keep_draft(&session->rewind))) return;
    Report report;
    Outcome outcome = game_merge(game, &report);
    bool torn = outcome != OUTCOME_CLOSED && watcher_disturbed(session->watcher);
    if (!torn && outcome == OUTCOME_DONE) outcome = game_announce_reload(game);
    if (torn || !came_through(session, outcome, load_trouble(session))) {
        rewind_restore_draft(&session->rewind);
        return;
    }
    session->rewind.code = ++session->code;
    session->changes++;
    replay_session_edited(&session->replay_session);
    session->notices.trouble = TROUBLE_NONE;
    /* The snapshot waits until the edit is on the screen, and its garbage is gone. */
    session->detached = session->untidy = session->just_edited = true;
    for (AssetId id = 1; id <= game->assets.count; id++)
        assets_at(&game->assets, id)->unreported = false;
    notices_say(&session->notices, report.text, false);
    restart_if_wanted(session);
}

void session_follow_files(Session *session) {
    if (!session->watcher) return;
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
    if (!session->untidy || !session_is_running(session)) return;
    session->untidy = false;
    if (settle(session, game_collect(game), game->steps) && session->just_edited) fix(session);
}

void session_tidy(Session *session, double spare) {
    if (session->untidy) {
        session_collect(session);
    } else if (session->watcher && session_is_running(session) && !session->detached) {
        rewind_snapshot_if_due(&session->rewind, spare);
    }
}

bool session_seek(Session *session, int64_t steps, double seconds) {
    Game *game = session->game;
    double deadline = clock_now() + seconds;
    if (steps < rewind_oldest(&session->rewind)) steps = rewind_oldest(&session->rewind);
    if (steps > session->newest) steps = session->newest;
    if (session->notices.trouble == TROUBLE_PAUSED) session->notices.trouble = TROUBLE_NONE;
    if (session->detached || steps < game->steps ||
        history_find(&session->rewind.history, steps)->steps > game->steps) {
        rewind_restore(&session->rewind, steps);
    }
    session->detached = session->just_edited = false;
    session->changes++;
    audio_sync_jump(&session->audio_sync);
    while (game->steps < steps && session_is_running(session)) {
        if (!tick_again(session)) return true;
        if (game->steps < steps && clock_now() > deadline) return false;
    }
    if (session_is_running(session) && session->notices.trouble != TROUBLE_BANNER)
        catch_up(session);
    return true;
}

void session_resume(Session *session) {
    Game *game = session->game;
    if (session->notices.trouble == TROUBLE_PAUSED) session->notices.trouble = TROUBLE_NONE;
    if (session->detached) fix(session);
    if (game->steps == session->newest) return;
    history_keep(&session->rewind.history, 0, game->steps);
    game->log.count = input_log_find(&game->log, game->steps + 1);
    session->newest = game->steps;
    if (game->replay_end > game->steps) game->replay_end = game->steps;
    replay_session_rewound(&session->replay_session);
}

void session_describe(Session *session, BodyPlace body, Report *fields) {
    settle(session, game_describe(session->game, body, fields), session->game->steps);
}

bool session_evaluate(Session *session, const char *source, Report *answer) {
    Game *game = session->game;
    snprintf(answer->text, sizeof answer->text, "there is no game yet: it has not loaded");
    if (!session->loaded || !insist(session, rewind_keep_draft(&session->rewind))) return false;
    bool changed;
    Outcome outcome = game_command(game, source, answer, &changed);
    if (outcome == OUTCOME_QUIT || outcome == OUTCOME_CLOSED) session->over = true;
    if (outcome == OUTCOME_FAILED || outcome == OUTCOME_CLOSED) {
        snprintf(answer->text, sizeof answer->text, "%s", game->host.script.failure.message);
        rewind_restore_draft(&session->rewind);
        return false;
    }
    if (changed) replay_session_edited(&session->replay_session);
    /* Only looking leaves the recorded future alone. */
    if (changed || game->steps == session->newest) fix(session);
    session->changes++;
    restart_if_wanted(session);
    return true;
}
