#include "app/tools.h"

#include "gfx/screenshot.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define POINTER_REACH 3
#define WHEEL_POINTS 40

Tools *tools_create(Live *live, Window *window) {
    Tools *tools = calloc(1, sizeof *tools);
    if (!tools) return NULL;
    tools->live = live;
    tools->window = window;
    tools->panel = (Panel){&tools->canvas, &live->game->host.fonts, PLAIN_VIEW};
    if (canvas_init(&tools->canvas)) return tools;
    tools_destroy(tools);
    return NULL;
}

void tools_destroy(Tools *tools) {
    if (tools) canvas_free(&tools->canvas);
    free(tools);
}

void tools_log_input(void *context, InputEvent event) {
    const Tools *tools = context;
    Game *game = tools->live->game;
    if (!scrubber_is_open(&tools->scrubber) && game->steps >= game->replay_end)
        input_log_add(&game->log, game->steps + 1, event);
}

/* Gives the game what the player holds now, in place of what it had at its tick. */
static void hand_over(Tools *tools) {
    const Game *game = tools->live->game;
    Input next = game->host.script.state->now.input;
    input_log_play(&game->log, game->steps + 1, &next);
    input_catch_up(&next, &tools->window->devices.held, tools_log_input, tools);
}

static void restart(Tools *tools) {
    if (!live_start(tools->live)) return;
    tools->scrubber = (Scrubber){0};
    hand_over(tools);
    notices_say(&tools->live->notices, "restarted", false);
}

static void save_screenshot(Live *live) {
    char path[40];
    int number = 0;
    do {
        snprintf(path, sizeof path, "screenshot-%d.png", ++number);
    } while (access(path, F_OK) == 0);
    Game *game = live->game;
    Error result;
    bool saved = screenshot_save(path, &game->host.fonts, &live->frame, game->config.pixel_art,
                                 NULL, NULL, &result);
    if (saved) error_set(&result, "saved %s", path);
    notices_say(&live->notices, result.message, !saved);
}

static void toggle_console(Tools *tools) {
    tools->console.open = !tools->console.open;
    if (!tools->console.open) return;
    devices_release(&tools->window->devices);
    window_take_text(true, tools->caret);
}

static bool take_function_key(Tools *tools, const SDL_KeyboardEvent *event) {
    SDL_Scancode key = event->keysym.scancode;
    if (key != SDL_SCANCODE_F1 && key != SDL_SCANCODE_F2 && key != SDL_SCANCODE_F5 &&
        key != SDL_SCANCODE_F6 && key != SDL_SCANCODE_F12) {
        return false;
    }
    if (event->repeat) return true;
    if (key == SDL_SCANCODE_F1) tools->overlay.shown = !tools->overlay.shown;
    if (key == SDL_SCANCODE_F2) toggle_console(tools);
    if (key == SDL_SCANCODE_F5) restart(tools);
    if (key == SDL_SCANCODE_F6) scrubber_toggle(&tools->scrubber, tools->live);
    if (key == SDL_SCANCODE_F12) save_screenshot(tools->live);
    return true;
}

static bool take_key(Tools *tools, const SDL_KeyboardEvent *event) {
    Scrubber *scrubber = &tools->scrubber;
    bool was_paused = scrubber_is_open(scrubber), taken = take_function_key(tools, event);
    if (!taken && tools->console.open) {
        console_key(&tools->console, tools->live, event->keysym);
        return true;
    }
    taken = taken || (was_paused && scrubber_key(scrubber, tools->live, event->keysym));
    if (was_paused && !scrubber_is_open(scrubber)) hand_over(tools);
    return taken;
}

bool tools_take_event(void *context, const SDL_Event *event) {
    Tools *tools = context;
    Console *console = &tools->console;
    Scrubber *scrubber = &tools->scrubber;
    Live *live = tools->live;
    if (!live->watcher || live->over) return false;
    switch (event->type) {
    case SDL_KEYDOWN:
        return take_key(tools, &event->key);
    case SDL_TEXTINPUT:
        if (console->open) console_type(console, event->text.text);
        return console->open;
    case SDL_TEXTEDITING:
        if (console->open) SDL_utf8strlcpy(console->composing, event->edit.text, EVENT_TEXT_SIZE);
        return console->open;
    case SDL_MOUSEWHEEL:
        if (console->open) console_scroll(console, event->wheel.preciseY * WHEEL_POINTS);
        return console->open;
    case SDL_MOUSEBUTTONDOWN:
        if (!scrubber_is_open(scrubber)) return false;
        scrubber_press(scrubber, live, &tools->panel, (Vec2){event->button.x, event->button.y});
        return true;
    case SDL_MOUSEMOTION:
        scrubber_drag(scrubber, live, &tools->panel, (Vec2){event->motion.x, event->motion.y});
        return false;
    case SDL_MOUSEBUTTONUP:
        scrubber->dragging = false;
        return false;
    default:
        return false;
    }
}

bool tools_want_pointer(const Tools *tools) {
    return tools->overlay.shown || scrubber_is_open(&tools->scrubber) ||
           !live_is_running(tools->live);
}

void tools_update(Tools *tools, double alpha) {
    Live *live = tools->live;
    if (!live->watcher) return;
    tools->alpha = alpha;
    if (scrubber_is_open(&tools->scrubber) || tools->overlay.shown) live_collect(live);
    scrubber_trace(&tools->scrubber, live);
    overlay_update(&tools->overlay, live, alpha,
                   view_to_world(live->frame.scene_view, tools->window->devices.held.mouse),
                   POINTER_REACH / tools->panel.world.zoom);
}

static void begin(Tools *tools, Viewport area) {
    canvas_begin(&tools->canvas, (int)ceilf((float)area.width / area.scale),
                 (int)ceilf((float)area.height / area.scale));
}

void tools_paint(Tools *tools, Painter *painter, Viewport area, Viewport viewport) {
    const Live *live = tools->live;
    Panel *panel = &tools->panel;
    View scene = live->frame.scene_view;
    Vec2 bars = vec2_scale((Vec2){viewport.x, viewport.y}, 1 / (viewport.scale * scene.zoom));
    panel->world = (View){vec2_sub(scene.corner, bars), scene.zoom * viewport.scale / area.scale};
    begin(tools, area);
    overlay_paint(&tools->overlay, live, panel, tools->alpha);
    Area room = {0, 0, tools->canvas.width, tools->canvas.height};
    if (scrubber_is_open(&tools->scrubber)) room.bottom -= SCRUBBER_HEIGHT;
    if (tools->console.open) room.top = console_height(panel);
    scrubber_paint(&tools->scrubber, live, panel);
    notices_paint(&live->notices, panel, room);
    if (tools->console.open) tools->caret = console_paint(&tools->console, panel);
    painter_overlay(painter, &tools->canvas, area);
}

void tools_paint_notices(void *context, Painter *painter, Viewport area) {
    Tools *tools = context;
    begin(tools, area);
    notices_paint(&tools->live->notices, &tools->panel, (Area){0, 0, area.width, area.height});
    painter_overlay(painter, &tools->canvas, area);
}
