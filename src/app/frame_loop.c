#include "app/frame_loop.h"

#include "app/finish.h"
#include "app/window_icon.h"
#include "core/assert.h"
#include "os/clock.h"
#include "sim/pacer.h"
#include "tools/tools.h"

#include <stdio.h>
#include <stdlib.h>

/* How many seconds a slow tick may keep the window from closing, so that rt.closing can run. */
#define CLOSE_PATIENCE 3

struct Loop {
    const Options *options;
    Game *game;
    Session session;
    Tools *tools;
    Window window;
    WindowIcon icon;
    Renderer *renderer; /* NULL until it is first needed, and after the device is lost. */
    Pacer pacer;
    double last_frame, next_frame; /* When one began and the next is due, by clock_now. */
    bool broken; /* The window or the renderer has failed. An error in the game does not set it. */
};

static bool out_of_ticks(const Loop *loop) {
    return loop->game->log_tick == loop->options->ticks;
}

static bool is_in_play(const Loop *loop) {
    return session_is_running(&loop->session) && !timeline_is_open(&loop->tools->timeline);
}

/* If the player is in control of a game that has rt.closing, that gets one more tick, in which it
 * may refuse. */
static void ask_to_close(Loop *loop, bool may_refuse) {
    Game *game = loop->game;
    bool asks = game->host.has_closing && is_in_play(loop) && !out_of_ticks(loop) &&
                game->log_tick >= game->replay_end &&
                input_log_add(&game->log, game->log_tick + 1, (InputEvent){.kind = INPUT_CLOSE});
    if (asks) session_tick(&loop->session);
    if (!asks || !may_refuse || !session_is_running(&loop->session)) loop->session.over = true;
}

static void handle_commands(Loop *loop, unsigned commands) {
    if (commands & COMMAND_CLOSE) ask_to_close(loop, commands & COMMAND_MAY_REFUSE);
    if (commands & COMMAND_REPAINT) {
        renderer_destroy(loop->renderer);
        loop->renderer = NULL;
        loop->game->host.gfx.frame++; /* Canvases are then blank, as after a rewind. */
    }
}

/* While the timeline is open, ticks only replay logged input, so they stop at the newest one. */
static bool may_tick(const Loop *loop) {
    bool watching = timeline_is_open(&loop->tools->timeline);
    return !out_of_ticks(loop) && !loop->session.just_reloaded &&
           !(watching && loop->game->log_tick == loop->session.newest_tick);
}

/* Runs the ticks that are due, then has the game fill its draw list. */
static void update_and_draw(Loop *loop) {
    Timeline *timeline = &loop->tools->timeline;
    tools_begin_frame(loop->tools);
    double now = clock_now(), speed = timeline_speed(timeline);
    loop->pacer.display_rate = loop->options->fps ? 0 : 1 / window_frame_time(&loop->window);
    int ticks =
        pacer_advance(&loop->pacer, now - loop->last_frame, loop->game->config.tick_rate * speed);
    loop->last_frame = now;
    /* rt.update always runs once before the first rt.draw, as it does headless. */
    if (ticks == 0 && speed > 0 && loop->game->log_tick == 0) ticks = 1;
    if (ticks > 0) loop->game->host.text_wanted = false;
    /* Ticks that do not fit in LONGEST_FRAME are dropped. A game that cannot keep up with its tick
     * rate then runs slowly, rather than falling further behind with every frame. */
    for (; ticks > 0 && may_tick(loop) && clock_now() < now + LONGEST_FRAME; ticks--)
        session_tick(&loop->session);
    double alpha = out_of_ticks(loop) || speed == 0 ? 1 : loop->pacer.owed;
    ASSERT(alpha >= 0 && alpha <= 1);
    loop->game->host.gfx.edits = loop->session.code_version;
    session_draw(&loop->session, alpha);
    if (out_of_ticks(loop) && session_is_running(&loop->session)) loop->session.over = true;
    tools_update(loop->tools, alpha);
}

/* Opens the window, or brings it up to date with rt.config. */
static bool show_window(Loop *loop, Error *error) {
    const Config *config = &loop->game->config;
    bool shown = window_show(&loop->window, config->title, config->width, config->height,
                             config->pixel_art, error);
    if (shown) window_wish_full_screen(&loop->window, config->fullscreen);
    if (shown) window_icon_follow(&loop->icon, &loop->window, loop->game);
    return shown;
}

/* Turns text input on while the console or the game wants it, and tells the system's input method
 * where the caret is. */
static void update_text_input(const Loop *loop) {
    const Host *host = &loop->game->host;
    const Tools *tools = loop->tools;
    bool game_types = host->text_wanted && !timeline_is_open(&tools->timeline);
    window_take_text(tools->console.open || game_types,
                     tools->console.open ? tools->caret : window_point(&loop->window, host->caret));
}

/* Passes on what the game has asked of the devices. */
static void update_devices(Loop *loop) {
    Host *host = &loop->game->host;
    Devices *devices = &loop->window.devices;
    devices->sends_repeats = host->repeats_wanted;
    for (int pad = 0; pad < PLAYER_COUNT; pad++) {
        Rumble *rumble = &host->rumbles[pad];
        if (rumble->wanted) window_rumble(&loop->window, pad, rumble->strength, rumble->seconds);
        rumble->wanted = false;
    }
    window_keep_awake(&loop->window, is_in_play(loop) && !devices->held.unfocused);
    window_set_close_patience(host->has_closing && is_in_play(loop) ? CLOSE_PATIENCE : 0);
}

/* With no window, as when the game has quit while loading, it can still make a screenshot. */
static bool ensure_renderer(Loop *loop, Error *error) {
    RenderWindow window = {loop->window.handle, loop->window.renderer};
    if (!loop->renderer) loop->renderer = renderer_create(window, &loop->game->host.fonts, error);
    return loop->renderer != NULL;
}

/* A frame that cannot be painted halts the game, as an error in rt.draw would. */
static void render_frame(Loop *loop) {
    Session *session = &loop->session;
    Error error;
    if (renderer_draw(loop->renderer, &session->frame, window_viewport(&loop->window),
                      loop->window.pixel_art, &error) ||
        session->notices.trouble >= TROUBLE_PAUSED) {
        return;
    }
    Failure *failure = &loop->game->host.script.failure;
    *failure = (Failure){0};
    snprintf(failure->message, sizeof failure->message, "%s", error.message);
    notices_fail(&session->notices, loop->game,
                 session->watcher ? TROUBLE_PAUSED : TROUBLE_STOPPED);
}

/* Renders the game's draw list and the tools, and shows the result. */
static bool present(Loop *loop, Error *error) {
    Window *window = &loop->window;
    Host *host = &loop->game->host;
    if (!show_window(loop, error)) return false;
    update_text_input(loop);
    update_devices(loop);
    window_show_pointer(loop->game->config.pointer || tools_want_pointer(loop->tools));
    if (!ensure_renderer(loop, error)) return false;
    double start = clock_now();
    render_frame(loop);
    frame_stats_count_frame(&loop->game->stats, clock_now() - start, &host->usual);
    tools_paint(loop->tools, loop->renderer, window_area(window), window_viewport(window));
    renderer_present(loop->renderer);
    fflush(stdout);
    return true;
}

/* Uses the rest of the frame for snapshots and garbage collection, then sleeps until the next frame
 * is due or a file is saved.
 *
 * Without --fps, the limit is 2% above the display's refresh rate. Where vsync works, presenting
 * has already waited longer than that, so this never sleeps. Where vsync is missing or the driver
 * ignores it, this keeps the loop from spinning. */
static void wait_for_next_frame(Loop *loop) {
    double fps = loop->options->fps;
    double now = clock_now(), period = fps ? 1 / fps : 0.98 * window_frame_time(&loop->window);
    loop->next_frame = fmin(fmax(loop->next_frame + period, now - period), now + period);
    Timing work = loop->game->stats.last_frame;
    session_use_idle_time(&loop->session, period - work.update - work.physics - work.draw);
    if (loop->session.watcher) {
        watcher_wait(loop->session.watcher, loop->next_frame - clock_now());
    } else {
        clock_sleep(loop->next_frame - clock_now());
    }
}

static bool load_and_show(Loop *loop, Error *error) {
    Game *game = loop->game;
    if (!loop->options->game.replay) game->layout = loop->window.devices.held.layout;
    game->clipboard.get = window_get_clipboard;
    game->clipboard.set = window_set_clipboard;
    session_start(&loop->session);
    update_devices(loop);
    if (!loop->session.over && !show_window(loop, error)) return false;
    loop->last_frame = loop->next_frame = clock_now();
    return true;
}

/* Reports a failure of the window or the renderer. Returns false. */
static bool give_up(Loop *loop, const Error *error) {
    fprintf(stderr, "runtime: %s\n", error->message);
    loop->broken = true;
    return false;
}

Loop *loop_open(Game *game, const Options *options) {
    Loop *loop = malloc(sizeof *loop);
    if (!loop) {
        fputs("runtime: out of memory\n", stderr);
        return NULL;
    }
    *loop = (Loop){options, .game = game, .session.game = game};
    loop->tools = tools_create(&loop->session, &loop->window, &loop->renderer);
    Error error = {"out of memory"};
    bool connected =
        loop->tools && window_connect(&loop->window, tools_log_input, loop->tools, &error);
    loop->window.filter = tools_take_event;
    if (connected && !session_open(&loop->session, game, &options->game, &error)) {
        fprintf(stderr, "%s\n", error.message);
        loop->broken = true;
    } else if (connected && load_and_show(loop, &error)) {
        return loop;
    } else {
        give_up(loop, &error);
    }
    loop_close(loop);
    return NULL;
}

bool loop_frame(Loop *loop) {
    if (loop->session.over) return false;
    handle_commands(loop, window_poll(&loop->window));
    if (!loop->session.over) session_follow_files(&loop->session);
    update_and_draw(loop);
    audio_sync_pause(&loop->session.audio_sync, !is_in_play(loop));
    audio_sync_follow(&loop->session.audio_sync, loop->game);
    Error error;
    return present(loop, &error) ? !loop->session.over : give_up(loop, &error);
}

bool loop_has_stopped(const Loop *loop) {
    return loop->session.notices.trouble == TROUBLE_STOPPED;
}

/* Ends the recording, and does --screenshot and --eval. Returns the exit status. */
static int finish(Loop *loop) {
    Session *session = &loop->session;
    window_forget_close(); /* The request would interrupt a long --eval. */
    if (session->redo.active) session_cancel_redo(session);
    bool failed = session->notices.trouble >= TROUBLE_PAUSED;
    if (session->loaded && !failed && !session->needs_keyframe)
        replay_session_finish(&session->replay_session);
    bool good = finish_screenshot(loop->game, loop->options, loop->renderer, &session->frame,
                                  tools_paint_notices, loop->tools);
    good = (!session->loaded || finish_eval(loop->game, loop->options)) && good;
    return good && !failed ? loop->game->host.quit_status : EXIT_GAME_FAILED;
}

int loop_close(Loop *loop) {
    Error error;
    if (!loop->broken && !ensure_renderer(loop, &error)) give_up(loop, &error);
    int status = loop->broken ? EXIT_GAME_FAILED : finish(loop);
    renderer_destroy(loop->renderer);
    audio_sync_close(&loop->session.audio_sync);
    window_close(&loop->window);
    tools_destroy(loop->tools);
    if (!session_close(&loop->session)) status = EXIT_GAME_FAILED;
    free(loop);
    return status;
}

int run_in_window(Game *game, const Options *options) {
    Loop *loop = loop_open(game, options);
    if (!loop) return EXIT_GAME_FAILED;
    while (loop_frame(loop)) {
        if (!loop->session.redo.active) wait_for_next_frame(loop);
    }
    return loop_close(loop);
}
