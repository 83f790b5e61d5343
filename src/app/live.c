#include "app/live.h"

#include "platform/clock.h"

#include <string.h>

bool live_open(Live *live, Game *game, const Options *options, Error *error) {
    *live =
        (Live){.game = game,
               .past = {.game = game,
                        .history = {.arena = game->host.script.arena, .budget = options->history}}};
    if (game->host.reloadable) live->watcher = watcher_create(&game->folder);
    bool good = (live->watcher || !game->host.reloadable) && canvas_init(&live->frame) &&
                canvas_init(&live->spare);
    canvas_begin(&live->frame, game->config.width, game->config.height);
    if (!good) return error_set(error, "runtime: out of memory");
    return tape_open(&live->tape, game, options, error);
}

bool live_close(Live *live) {
    bool recorded = tape_close(&live->tape);
    watcher_destroy(live->watcher);
    history_free(&live->past.history);
    canvas_free(&live->frame);
    canvas_free(&live->spare);
    return recorded;
}

bool live_is_running(const Live *live) {
    return !live->over && live->notices.trouble < TROUBLE_PAUSED;
}

/* Without a snapshot nothing could be undone, and going on might corrupt the game. */
static bool insist(Live *live, bool taken) {
    if (taken) return true;
    notices_say(&live->notices, "runtime: out of memory", true);
    live->game->host.quit_status = EXIT_GAME_FAILED;
    live->over = true;
    return false;
}

/* Makes the game as it stands the start of all that follows. */
static bool fix(Live *live) {
    if (live->detached) tape_edited(&live->tape);
    live->detached = live->just_edited = false;
    return !live->watcher || insist(live, past_mark(&live->past, true));
}

/* True if the game came through. If not, it shows the failure, and the caller must undo. */
static bool came_through(Live *live, Outcome outcome, Trouble trouble) {
    if (outcome == OUTCOME_QUIT || outcome == OUTCOME_CLOSED) live->over = true;
    if (outcome == OUTCOME_DONE || outcome == OUTCOME_QUIT) return true;
    if (outcome == OUTCOME_FAILED)
        notices_fail(&live->notices, live->game, live->watcher ? trouble : TROUBLE_STOPPED);
    if (!live->watcher) live->loaded = false;
    return false;
}

/* A source that does not load leaves a running game running, and any other paused. */
static Trouble load_trouble(const Live *live) {
    return live->loaded && live->notices.trouble != TROUBLE_PAUSED ? TROUBLE_BANNER
                                                                   : TROUBLE_PAUSED;
}

static void pass_on_news(Live *live) {
    if (live->tape.news[0]) notices_say(&live->notices, live->tape.news, true);
    live->tape.news[0] = '\0';
}

static bool start_with(Live *live, Outcome start(Game *game), int64_t first_step) {
    Game *game = live->game;
    if (live->loaded && live->watcher && !insist(live, past_keep_draft(&live->past))) return false;
    if (!came_through(live, start(game), load_trouble(live))) {
        if (live->loaded) past_restore_draft(&live->past);
        return false;
    }
    game->steps = first_step;
    live->past.code = live->code;
    live->loaded = true;
    speaker_restart(&live->speaker);
    live->notices.trouble = TROUBLE_NONE;
    live->changes++;
    return fix(live);
}

bool live_start(Live *live) {
    bool first = !live->loaded;
    bool started = start_with(live, game_start, 0);
    if (started) {
        live->newest = 0;
        game_reset_log(live->game);
    }
    if (started || first) tape_begin(&live->tape);
    pass_on_news(live);
    return started;
}

static void restart_if_wanted(Live *live) {
    Game *game = live->game;
    if (!game->host.restart_wanted || live->over) return;
    game->host.script.muted = game->steps < live->newest;
    start_with(live, game_restart, game->steps);
    game->host.script.muted = false;
}

/* Merges the newest source into a state from before it was saved. */
static void catch_up(Live *live) {
    Game *game = live->game;
    live->detached = false;
    if (live->past.code == live->code || !insist(live, past_keep_draft(&live->past))) return;
    Report ignored;
    Outcome outcome = game_merge(game, &ignored);
    game->host.script.muted = true;
    if (outcome == OUTCOME_DONE) outcome = game_announce_reload(game);
    game->host.script.muted = game->host.restart_wanted = false;
    if (outcome != OUTCOME_QUIT && came_through(live, outcome, load_trouble(live))) {
        live->past.code = live->code;
        live->detached = live->untidy = true;
    } else {
        past_restore_draft(&live->past);
    }
}

/* As came_through, and goes back to tick `steps` if the game did not. */
static bool settle(Live *live, Outcome outcome, int64_t steps) {
    if (came_through(live, outcome, TROUBLE_PAUSED)) return true;
    if (!live->loaded) return false;
    past_undo(&live->past, steps);
    if (!live->over) catch_up(live);
    live->changes++;
    return false;
}

/* A tick of the past, which an edit may have made end otherwise. */
static bool tick_again(Live *live) {
    Game *game = live->game;
    int64_t before = game->steps;
    Outcome outcome = past_tick(&live->past);
    if (outcome == OUTCOME_QUIT) {
        notices_say(&live->notices, "the game would quit in the next tick", true);
        past_undo(&live->past, before);
    }
    if (outcome == OUTCOME_QUIT || !settle(live, outcome, before)) return false;
    /* The restart that was played has its own snapshot, and so do the edits and the console. */
    const Keepsake *next = history_find(&live->past.history, game->steps);
    if (next->fixed && next->steps == game->steps) past_restore(&live->past, game->steps);
    restart_if_wanted(live);
    return true;
}

void live_tick(Live *live) {
    Game *game = live->game;
    if (!live_is_running(live) || (live->detached && !fix(live))) return;
    int64_t before = game->steps;
    if (before < live->newest) {
        tick_again(live);
        return;
    }
    double start = clock_now();
    Outcome outcome = tape_tick(&live->tape);
    live->past.replay_cost += clock_now() - start;
    pass_on_news(live);
    if (!settle(live, outcome, before)) return;
    live->newest = game->steps;
    restart_if_wanted(live);
}

void live_draw(Live *live, double alpha) {
    Game *game = live->game;
    if (!live_is_running(live)) return;
    if (!settle(live, game_draw(game, &live->spare, alpha), game->steps)) return;
    Canvas drawn = live->spare;
    live->spare = live->frame;
    live->frame = drawn;
    restart_if_wanted(live);
}

static void reload(Live *live) {
    Game *game = live->game;
    if (!insist(live, past_keep_draft(&live->past))) return;
    Report report;
    Outcome outcome = game_merge(game, &report);
    bool torn = outcome != OUTCOME_CLOSED && watcher_disturbed(live->watcher);
    if (!torn && outcome == OUTCOME_DONE) outcome = game_announce_reload(game);
    if (torn || !came_through(live, outcome, load_trouble(live))) {
        past_restore_draft(&live->past);
        return;
    }
    live->past.code = ++live->code;
    live->changes++;
    tape_edited(&live->tape);
    live->notices.trouble = TROUBLE_NONE;
    /* The snapshot waits until the edit is on the screen, and its garbage is gone. */
    live->detached = live->untidy = live->just_edited = true;
    for (AssetId id = 1; id <= game->assets.count; id++)
        assets_at(&game->assets, id)->unreported = false;
    notices_say(&live->notices, report.text, false);
    restart_if_wanted(live);
}

void live_follow_files(Live *live) {
    if (!live->watcher) return;
    Error why;
    WatchResult result = watcher_poll(live->watcher, &why);
    if (result == WATCH_STALLED) notices_say(&live->notices, why.message, true);
    if (result != WATCH_SAVED) return;
    assets_refresh(&live->game->assets);
    if (live->loaded) {
        reload(live);
    } else if (live_start(live)) {
        notices_say(&live->notices, "started", false);
    }
}

/* Left to the collector's own pace, the garbage would swell every snapshot, and its collection
 * would fall in the middle of the next reload. */
void live_collect(Live *live) {
    Game *game = live->game;
    if (!live->untidy || !live_is_running(live)) return;
    live->untidy = false;
    if (settle(live, game_collect(game), game->steps) && live->just_edited) fix(live);
}

void live_tidy(Live *live, double spare) {
    if (live->untidy) {
        live_collect(live);
    } else if (live->watcher && live_is_running(live) && !live->detached) {
        past_mark_if_due(&live->past, spare);
    }
}

bool live_seek(Live *live, int64_t steps, double seconds) {
    Game *game = live->game;
    double deadline = clock_now() + seconds;
    if (steps < past_oldest(&live->past)) steps = past_oldest(&live->past);
    if (steps > live->newest) steps = live->newest;
    if (live->notices.trouble == TROUBLE_PAUSED) live->notices.trouble = TROUBLE_NONE;
    if (live->detached || steps < game->steps ||
        history_find(&live->past.history, steps)->steps > game->steps) {
        past_restore(&live->past, steps);
    }
    live->detached = live->just_edited = false;
    live->changes++;
    speaker_jump(&live->speaker);
    while (game->steps < steps && live_is_running(live)) {
        if (!tick_again(live)) return true;
        if (game->steps < steps && clock_now() > deadline) return false;
    }
    if (live_is_running(live) && live->notices.trouble != TROUBLE_BANNER) catch_up(live);
    return true;
}

void live_resume(Live *live) {
    Game *game = live->game;
    if (live->notices.trouble == TROUBLE_PAUSED) live->notices.trouble = TROUBLE_NONE;
    if (live->detached) fix(live);
    if (game->steps == live->newest) return;
    history_keep(&live->past.history, 0, game->steps);
    game->log.count = input_log_find(&game->log, game->steps + 1);
    live->newest = game->steps;
    if (game->replay_end > game->steps) game->replay_end = game->steps;
    tape_rewound(&live->tape);
}

void live_describe(Live *live, BodyPlace body, Report *fields) {
    settle(live, game_describe(live->game, body, fields), live->game->steps);
}

bool live_evaluate(Live *live, const char *source, Report *answer) {
    Game *game = live->game;
    snprintf(answer->text, sizeof answer->text, "there is no game yet: it has not loaded");
    if (!live->loaded || !insist(live, past_keep_draft(&live->past))) return false;
    bool changed;
    Outcome outcome = game_command(game, source, answer, &changed);
    if (outcome == OUTCOME_QUIT || outcome == OUTCOME_CLOSED) live->over = true;
    if (outcome == OUTCOME_FAILED || outcome == OUTCOME_CLOSED) {
        snprintf(answer->text, sizeof answer->text, "%s", game->host.script.failure.message);
        past_restore_draft(&live->past);
        return false;
    }
    if (changed) tape_edited(&live->tape);
    /* Only looking leaves the recorded future alone. */
    if (changed || game->steps == live->newest) fix(live);
    live->changes++;
    restart_if_wanted(live);
    return true;
}
