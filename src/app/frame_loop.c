/* Runs a game in a window: input, saved files, ticks, a frame, and a rest. */
#include "app/finish.h"
#include "app/run.h"
#include "app/tools.h"
#include "platform/clock.h"
#include "timeline/pacer.h"

#include <stdio.h>

typedef struct Loop {
    const Options *options;
    Game *game;
    Live live;
    Tools *tools;
    Window window;
    Painter *painter;
    Pacer pacer;
    double last_frame, next_frame;
} Loop;

static void obey(Loop *loop, unsigned commands) {
    if (commands & COMMAND_CLOSE) loop->live.over = true;
    if (commands & COMMAND_REPAINT) {
        painter_destroy(loop->painter);
        loop->painter = NULL;
    }
}

static bool out_of_ticks(const Loop *loop) {
    return loop->game->steps == loop->options->ticks;
}

/* Watching the past ends where the past does. */
static bool may_tick(const Loop *loop) {
    bool watching = scrubber_is_open(&loop->tools->scrubber);
    return !out_of_ticks(loop) && !loop->live.just_edited &&
           !(watching && loop->game->steps == loop->live.newest);
}

static void advance(Loop *loop) {
    Scrubber *scrubber = &loop->tools->scrubber;
    scrubber_update(scrubber, &loop->live);
    double now = clock_now(), speed = scrubber_speed(scrubber);
    int ticks =
        pacer_advance(&loop->pacer, now - loop->last_frame, loop->game->config.tick_rate * speed);
    loop->last_frame = now;
    /* As when headless, the first frame follows an update. */
    if (ticks == 0 && speed > 0 && loop->game->steps == 0) ticks = 1;
    if (ticks > 0) loop->game->host.text_wanted = false;
    /* A game too slow for its rate slows down, rather than falling ever further behind. */
    for (; ticks > 0 && may_tick(loop) && clock_now() < now + LONGEST_FRAME; ticks--)
        live_tick(&loop->live);
    double alpha = out_of_ticks(loop) || speed == 0 ? 1 : loop->pacer.owed;
    live_draw(&loop->live, alpha);
    if (out_of_ticks(loop) && live_is_running(&loop->live)) loop->live.over = true;
    tools_update(loop->tools, alpha);
}

static bool show_window(Loop *loop, Error *error) {
    const Config *config = &loop->game->config;
    bool shown = window_show(&loop->window, config->title, config->width, config->height,
                             config->pixel_art, error);
    if (shown) window_wish_full_screen(&loop->window, config->fullscreen);
    return shown;
}

static void follow_typing(const Loop *loop) {
    const Host *host = &loop->game->host;
    const Tools *tools = loop->tools;
    bool game_types = host->text_wanted && !scrubber_is_open(&tools->scrubber);
    window_take_text(tools->console.open || game_types,
                     tools->console.open ? tools->caret : window_point(&loop->window, host->caret));
}

static bool present(Loop *loop, Error *error) {
    Window *window = &loop->window;
    Host *host = &loop->game->host;
    if (!show_window(loop, error)) return false;
    follow_typing(loop);
    window_show_pointer(loop->game->config.pointer || tools_want_pointer(loop->tools));
    if (!loop->painter) loop->painter = painter_create(window->renderer, &host->fonts, error);
    if (!loop->painter) return false;
    double start = clock_now();
    painter_paint(loop->painter, &loop->live.frame, window_viewport(window), window->pixel_art);
    SDL_RenderFlush(window->renderer);
    meter_count_frame(&loop->game->meter, clock_now() - start, &host->usual);
    tools_paint(loop->tools, loop->painter, window_area(window), window_viewport(window));
    SDL_RenderPresent(window->renderer);
    fflush(stdout);
    return true;
}

/* Holds frames to a shade over the display's rate. Where vsync works it is the slower of the two,
 * so this never sleeps; where it is missing, or only claimed, this keeps the loop from spinning. */
static void rest(Loop *loop) {
    double fps = loop->options->fps;
    double now = clock_now(), period = fps ? 1 / fps : 0.98 * window_frame_time(&loop->window);
    loop->next_frame = fmin(fmax(loop->next_frame + period, now - period), now + period);
    Timing work = loop->game->meter.last_frame;
    live_tidy(&loop->live, period - work.update - work.physics - work.draw);
    if (loop->live.watcher) {
        watcher_wait(loop->live.watcher, loop->next_frame - clock_now());
    } else {
        clock_sleep(loop->next_frame - clock_now());
    }
}

static bool play(Loop *loop, Error *error) {
    live_start(&loop->live);
    if (!loop->live.over && !show_window(loop, error)) return false;
    loop->last_frame = loop->next_frame = clock_now();
    while (!loop->live.over) {
        obey(loop, window_poll(&loop->window));
        if (!loop->live.over) live_follow_files(&loop->live);
        advance(loop);
        speaker_pause(&loop->live.speaker,
                      !live_is_running(&loop->live) || scrubber_is_open(&loop->tools->scrubber));
        speaker_follow(&loop->live.speaker, loop->game);
        if (!present(loop, error)) return false;
        if (!loop->live.over) rest(loop);
    }
    return true;
}

static int finish(Loop *loop) {
    Live *live = &loop->live;
    SDL_FlushEvent(SDL_QUIT); /* Or it would stop a long --eval. */
    bool failed = live->notices.trouble >= TROUBLE_PAUSED;
    if (live->loaded && !failed && !live->detached) tape_finish(&live->tape);
    bool good = finish_screenshot(loop->game, loop->options, &live->frame, tools_paint_notices,
                                  loop->tools);
    good = (!live->loaded || finish_eval(loop->game, loop->options)) && good;
    return good && !failed ? loop->game->host.quit_status : EXIT_GAME_FAILED;
}

int run_in_window(Game *game, const Options *options) {
    Loop loop = {options, .game = game};
    loop.live.game = game;
    loop.tools = tools_create(&loop.live, &loop.window);
    Error error = {"out of memory"};
    int status = EXIT_GAME_FAILED;
    bool connected =
        loop.tools && window_connect(&loop.window, tools_log_input, loop.tools, &error);
    loop.window.filter = tools_take_event;
    if (connected && !live_open(&loop.live, game, options, &error)) {
        fprintf(stderr, "%s\n", error.message);
    } else if (connected && play(&loop, &error)) {
        status = finish(&loop);
    } else {
        fprintf(stderr, "runtime: %s\n", error.message);
    }
    painter_destroy(loop.painter);
    speaker_close(&loop.live.speaker);
    window_close(&loop.window);
    tools_destroy(loop.tools);
    return live_close(&loop.live) ? status : EXIT_GAME_FAILED;
}
