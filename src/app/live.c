#include "app/live.h"

bool live_open(Live *live, Game *game) {
    *live = (Live){
        .game = game, .watcher = watcher_create(&game->folder), .notices.fonts = &game->host.fonts};
    bool good = live->watcher && canvas_init(&live->frame) && canvas_init(&live->spare) &&
                canvas_init(&live->notices.canvas);
    canvas_begin(&live->frame, game->config.width, game->config.height);
    return good;
}

void live_close(Live *live) {
    watcher_destroy(live->watcher);
    undo_free(&live->undo);
    canvas_free(&live->frame);
    canvas_free(&live->spare);
    canvas_free(&live->notices.canvas);
}

bool live_is_running(const Live *live) {
    return !live->over && live->notices.trouble != TROUBLE_PAUSED;
}

/* Without a snapshot nothing could be undone, and going on might corrupt the game. */
static bool mark(Live *live) {
    if (undo_mark(&live->undo, live->game)) return true;
    notices_say(&live->notices, "runtime: out of memory", true);
    live->game->host.quit_status = EXIT_GAME_FAILED;
    live->over = true;
    return false;
}

/* True if the game came through. Otherwise takes it back to tick `steps` and shows the failure. */
static bool settle(Live *live, Outcome outcome, int64_t steps, Trouble trouble) {
    if (outcome == OUTCOME_QUIT || outcome == OUTCOME_CLOSED) live->over = true;
    if (outcome == OUTCOME_DONE || outcome == OUTCOME_QUIT) return true;
    if (outcome == OUTCOME_FAILED) notices_fail(&live->notices, live->game, trouble);
    if (live->loaded) undo_to(&live->undo, live->game, steps);
    return false;
}

/* A source that does not load leaves a running game running, and any other paused. */
static Trouble load_trouble(const Live *live) {
    return live->loaded && live->notices.trouble != TROUBLE_PAUSED ? TROUBLE_BANNER
                                                                   : TROUBLE_PAUSED;
}

static bool start_with(Live *live, Outcome start(Game *game), int64_t first_step) {
    Game *game = live->game;
    if (live->loaded && !mark(live)) return false;
    if (!settle(live, start(game), game->steps, load_trouble(live))) return false;
    game->steps = first_step;
    live->loaded = true;
    live->notices.trouble = TROUBLE_NONE;
    return mark(live);
}

bool live_start(Live *live) {
    saves_forget(&live->game->saves);
    return start_with(live, game_start, 0);
}

static void restart_if_wanted(Live *live) {
    Game *game = live->game;
    if (game->host.restart_wanted && !live->over) start_with(live, game_restart, game->steps);
}

void live_tick(Live *live) {
    if (!live_is_running(live)) return;
    int64_t before = live->game->steps;
    if (settle(live, game_tick(live->game), before, TROUBLE_PAUSED)) restart_if_wanted(live);
}

void live_draw(Live *live, double alpha) {
    Game *game = live->game;
    if (!live_is_running(live)) return;
    if (!settle(live, game_draw(game, &live->spare, alpha), game->steps, TROUBLE_PAUSED)) return;
    Canvas drawn = live->spare;
    live->spare = live->frame;
    live->frame = drawn;
    restart_if_wanted(live);
    undo_mark_if_due(&live->undo, game);
}

static void reload(Live *live) {
    Game *game = live->game;
    if (!mark(live)) return;
    Report report;
    Outcome outcome = game_merge(game, &report);
    if (outcome != OUTCOME_CLOSED && watcher_disturbed(live->watcher)) {
        undo_to(&live->undo, game, game->steps);
        return;
    }
    if (outcome == OUTCOME_DONE) outcome = game_announce_reload(game);
    if (!settle(live, outcome, game->steps, load_trouble(live)) || !mark(live)) return;
    live->notices.trouble = TROUBLE_NONE;
    live->untidy = true;
    for (AssetId id = 1; id <= game->assets.count; id++)
        assets_at(&game->assets, id)->unreported = false;
    notices_say(&live->notices, report.text, false);
    restart_if_wanted(live);
}

void live_follow_files(Live *live) {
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
void live_tidy(Live *live) {
    if (!live->untidy || !live_is_running(live)) return;
    live->untidy = false;
    if (settle(live, game_collect(live->game), live->game->steps, TROUBLE_PAUSED)) mark(live);
}
