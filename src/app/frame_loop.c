/* Runs a game in a window: input, saved files, ticks, a frame, and a rest. */
#include "app/finish.h"
#include "app/live.h"
#include "app/run.h"
#include "platform/clock.h"
#include "platform/window.h"
#include "timeline/pacer.h"

#include <stdio.h>
#include <unistd.h>

typedef struct Loop {
    const Options *options;
    Game *game;
    Live live;
    Window window;
    Painter *painter;
    Pacer pacer;
    size_t replay_events; /* The first so many in the log are the replay's. */
    int64_t replay_end;
    double last_frame, next_frame;
} Loop;

/* The player takes over when the replay ends. */
static void log_input(void *context, InputEvent event) {
    Loop *loop = context;
    if (loop->game->steps >= loop->replay_end)
        input_log_add(&loop->game->log, loop->game->steps + 1, event);
}

static void restart(Loop *loop) {
    if (!live_start(&loop->live)) return;
    loop->game->log.count = loop->replay_events;
    input_catch_up(&(Input){0}, &loop->window.devices.held, log_input, loop);
    notices_say(&loop->live.notices, "restarted", false);
}

static void save_screenshot(Loop *loop) {
    char path[40];
    int number = 0;
    do {
        snprintf(path, sizeof path, "screenshot-%d.png", ++number);
    } while (access(path, F_OK) == 0);
    Error result;
    bool saved = screenshot_save(path, &loop->game->host.fonts, &loop->live.frame,
                                 loop->game->config.pixel_art, NULL, NULL, &result);
    if (saved) error_set(&result, "saved %s", path);
    notices_say(&loop->live.notices, result.message, !saved);
}

static void obey(Loop *loop, unsigned commands) {
    if (commands & COMMAND_RESTART) restart(loop);
    if (commands & COMMAND_SCREENSHOT) save_screenshot(loop);
    if (commands & COMMAND_CLOSE) loop->live.over = true;
    if (commands & COMMAND_REPAINT) {
        painter_destroy(loop->painter);
        loop->painter = NULL;
    }
}

static bool out_of_ticks(const Loop *loop) {
    return loop->game->steps == loop->options->ticks;
}

static void advance(Loop *loop) {
    double now = clock_now();
    int ticks = pacer_advance(&loop->pacer, now - loop->last_frame, loop->game->config.tick_rate);
    loop->last_frame = now;
    if (ticks > 0) loop->game->host.text_wanted = false;
    /* A game too slow for its rate slows down, rather than falling ever further behind. */
    for (; ticks > 0 && !out_of_ticks(loop) && clock_now() < now + LONGEST_FRAME; ticks--)
        live_tick(&loop->live);
    live_draw(&loop->live, out_of_ticks(loop) ? 1 : loop->pacer.owed);
    if (out_of_ticks(loop) && live_is_running(&loop->live)) loop->live.over = true;
}

static bool show_window(Loop *loop, Error *error) {
    const Config *config = &loop->game->config;
    bool shown = window_show(&loop->window, config->title, config->width, config->height,
                             config->pixel_art, error);
    if (shown) window_wish_full_screen(&loop->window, config->fullscreen);
    return shown;
}

static bool present(Loop *loop, Error *error) {
    Window *window = &loop->window;
    if (!show_window(loop, error)) return false;
    window_take_text(window, loop->game->host.text_wanted, loop->game->host.caret);
    if (!loop->painter)
        loop->painter = painter_create(window->renderer, &loop->game->host.fonts, error);
    if (!loop->painter) return false;
    painter_paint(loop->painter, &loop->live.frame, window_viewport(window), window->pixel_art);
    notices_paint(&loop->live.notices, loop->painter, window_area(window));
    SDL_RenderPresent(window->renderer);
    fflush(stdout);
    return true;
}

/* Holds frames to a shade over the display's rate. Where vsync works it is the slower of the two,
 * so this never sleeps; where it is missing, or only claimed, this keeps the loop from spinning. */
static void rest(Loop *loop) {
    double now = clock_now(), period = 0.98 * window_frame_time(&loop->window);
    loop->next_frame = fmin(fmax(loop->next_frame + period, now - period), now + period);
    watcher_wait(loop->live.watcher, loop->next_frame - now);
}

static bool play(Loop *loop, Error *error) {
    if (!window_connect(&loop->window, log_input, loop, error)) return false;
    if (!live_open(&loop->live, loop->game)) return error_set(error, "out of memory");
    live_start(&loop->live);
    if (!loop->live.over && !show_window(loop, error)) return false;
    loop->last_frame = loop->next_frame = clock_now();
    while (!loop->live.over) {
        obey(loop, window_poll(&loop->window));
        if (!loop->live.over) live_follow_files(&loop->live);
        advance(loop);
        if (!present(loop, error)) return false;
        live_tidy(&loop->live);
        if (!loop->live.over) rest(loop);
    }
    return true;
}

static int finish(Loop *loop) {
    Live *live = &loop->live;
    SDL_FlushEvent(SDL_QUIT); /* Or it would stop a long --eval. */
    bool good =
        finish_screenshot(loop->game, loop->options, &live->frame, notices_paint, &live->notices);
    good = (!live->loaded || finish_eval(loop->game, loop->options)) && good;
    return good && live->notices.trouble != TROUBLE_PAUSED ? loop->game->host.quit_status
                                                           : EXIT_GAME_FAILED;
}

int run_in_window(Game *game, const Options *options) {
    Loop loop = {options, game, .replay_events = game->log.count,
                 .replay_end = input_log_last_tick(&game->log)};
    Error error;
    int status = EXIT_GAME_FAILED;
    if (play(&loop, &error)) {
        status = finish(&loop);
    } else {
        fprintf(stderr, "runtime: %s\n", error.message);
    }
    painter_destroy(loop.painter);
    window_close(&loop.window);
    live_close(&loop.live);
    return status;
}
