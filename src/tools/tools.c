#include "tools/tools.h"

#include "os/file.h"
#include "os/process.h"
#include "tools/toasts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define POINTER_REACH 3 /* The overlay picks a body within this many points of the pointer. */
#define WHEEL_POINTS 40 /* How far one notch of the wheel scrolls the console. */
#define REDO_SLICE 0.05 /* The real seconds that a redo works between two frames. */

Tools *tools_create(Session *session, Window *window, Renderer *const *renderer) {
    Tools *tools = calloc(1, sizeof *tools);
    if (!tools) return NULL;
    tools->session = session;
    tools->window = window;
    tools->renderer = renderer;
    tools->panel = (Panel){&tools->draw_list, &session->game->host.fonts, PLAIN_VIEW};
    if (session->game->host.reloadable) process_listen_for_requests();
    if (draw_list_init(&tools->draw_list)) return tools;
    tools_destroy(tools);
    return NULL;
}

void tools_destroy(Tools *tools) {
    if (tools) draw_list_free(&tools->draw_list);
    free(tools);
}

void tools_log_input(void *context, InputEvent event) {
    Tools *tools = context;
    Game *game = tools->session->game;
    if (!session_is_running(tools->session)) {
        tools->dropped_input = true;
    } else if (!timeline_is_open(&tools->timeline) && game->log_tick >= game->replay_end) {
        input_log_add(&game->log, game->log_tick + 1, event);
    }
}

/* After a restart, a rewind or an error, the keys that the game thinks are down are not those that
 * the player is holding. This logs the presses and releases that make the two agree. */
static void sync_held_input(Tools *tools) {
    const Game *game = tools->session->game;
    Input next = game->host.script.state->now.input;
    input_log_play(&game->log, game->log_tick + 1, &next);
    input_catch_up(&next, &tools->window->devices.held, tools_log_input, tools);
}

static void restart(Tools *tools) {
    if (!session_start(tools->session)) return;
    tools->timeline = (Timeline){0};
    sync_held_input(tools);
    notices_say(&tools->session->notices, "restarted", false);
}

static void begin_redo(Tools *tools) {
    Session *session = tools->session;
    Timeline *timeline = &tools->timeline;
    if (!session->loaded) {
        restart(tools);
        return;
    }
    if (timeline->seeking) session_seek(session, timeline->goal, INFINITY);
    timeline->seeking = timeline->dragging = false;
    timeline->chosen = (BodyPlace){0}; /* The redone game's worlds are at other addresses. */
    if (!session->over) session_begin_redo(session);
}

/* Uses the first free name of screenshot-1.png, screenshot-2.png and so on. */
static void save_screenshot(Session *session, Renderer *renderer) {
    if (!renderer) return;
    char path[40];
    int number = 0;
    do {
        snprintf(path, sizeof path, "screenshot-%d.png", ++number);
    } while (file_name_is_taken(path));
    Game *game = session->game;
    Error result;
    bool saved = renderer_screenshot(renderer, path, &session->frame, game->config.pixel_art, NULL,
                                     NULL, &result);
    if (saved) error_set(&result, "saved %s", path);
    notices_say(&session->notices, result.message, !saved);
}

static void toggle_console(Tools *tools) {
    tools->console.open = !tools->console.open;
    if (!tools->console.open) return;
    devices_release(&tools->window->devices);
    window_take_text(true, tools->caret);
}

static bool is_tool_key(SDL_Scancode key) {
    return key == SDL_SCANCODE_F1 || key == SDL_SCANCODE_F2 || key == SDL_SCANCODE_F5 ||
           key == SDL_SCANCODE_F6 || key == SDL_SCANCODE_F12;
}

static bool take_function_key(Tools *tools, const SDL_KeyboardEvent *event) {
    SDL_Scancode key = event->keysym.scancode;
    if (!is_tool_key(key)) return false;
    if (event->repeat) return true;
    if (key == SDL_SCANCODE_F1) tools->overlay.shown = !tools->overlay.shown;
    if (key == SDL_SCANCODE_F2) toggle_console(tools);
    bool shift = event->keysym.mod & KMOD_SHIFT;
    if (key == SDL_SCANCODE_F5 && shift) tools->redo_wanted = true;
    if (key == SDL_SCANCODE_F5 && !shift) restart(tools);
    if (key == SDL_SCANCODE_F6) timeline_toggle(&tools->timeline, tools->session);
    if (key == SDL_SCANCODE_F12) save_screenshot(tools->session, *tools->renderer);
    return true;
}

static bool take_key(Tools *tools, const SDL_KeyboardEvent *event) {
    Timeline *timeline = &tools->timeline;
    bool was_paused = timeline_is_open(timeline), taken = take_function_key(tools, event);
    if (!taken && tools->console.open) {
        console_key(&tools->console, tools->session, event->keysym);
        return true;
    }
    taken = taken || (was_paused && timeline_key(timeline, tools->session, event->keysym));
    if (was_paused && !timeline_is_open(timeline)) sync_held_input(tools);
    return taken;
}

/* Only Escape does anything. Other keys still go to the devices, which track what is held. */
static bool take_event_during_redo(Tools *tools, const SDL_Event *event) {
    if (event->type != SDL_KEYDOWN) return false;
    SDL_Scancode key = event->key.keysym.scancode;
    if (key == SDL_SCANCODE_ESCAPE) session_cancel_redo(tools->session);
    return key == SDL_SCANCODE_ESCAPE || is_tool_key(key) || tools->console.open;
}

bool tools_take_event(void *context, const SDL_Event *event) {
    Tools *tools = context;
    Console *console = &tools->console;
    Timeline *timeline = &tools->timeline;
    Session *session = tools->session;
    if (!session->watcher || session->over) return false;
    if (session->redo.active) return take_event_during_redo(tools, event);
    switch (event->type) {
    case SDL_KEYDOWN:
        return take_key(tools, &event->key);
    case SDL_TEXTINPUT:
        if (console->open) console_type(console, event->text.text);
        return console->open;
    case SDL_TEXTEDITING:
        if (console->open)
            memcpy(console->composing, tools->window->devices.keyboard.composition, TICK_TEXT_SIZE);
        return console->open;
    case SDL_MOUSEWHEEL:
        if (console->open) console_scroll(console, event->wheel.preciseY * WHEEL_POINTS);
        return console->open;
    case SDL_MOUSEBUTTONDOWN:
        if (!timeline_is_open(timeline)) return false;
        timeline_press(timeline, session, &tools->panel, (Vec2){event->button.x, event->button.y});
        return true;
    case SDL_MOUSEMOTION:
        timeline_drag(timeline, session, &tools->panel, (Vec2){event->motion.x, event->motion.y});
        return false;
    case SDL_MOUSEBUTTONUP:
        timeline->dragging = false;
        return false;
    default:
        return false;
    }
}

bool tools_want_pointer(const Tools *tools) {
    return tools->overlay.shown || timeline_is_open(&tools->timeline) ||
           !session_is_running(tools->session);
}

void tools_begin_frame(Tools *tools) {
    Session *session = tools->session;
    if (!session->watcher || session->over) return;
    tools->redo_wanted |= process_take_request();
    if (tools->redo_wanted && !session->redo.active && !watcher_disturbed(session->watcher)) {
        tools->redo_wanted = false;
        begin_redo(tools);
    }
    if (session->redo.active) session_advance_redo(session, REDO_SLICE);
    if (session->redo.active) return;
    timeline_update(&tools->timeline, session);
    if (tools->dropped_input && session_is_running(session)) {
        tools->dropped_input = false;
        sync_held_input(tools);
    }
}

void tools_update(Tools *tools, double alpha) {
    Session *session = tools->session;
    if (!session->watcher || session->redo.active) return;
    tools->alpha = alpha;
    if (timeline_is_open(&tools->timeline) || tools->overlay.shown) session_collect(session);
    timeline_trace(&tools->timeline, session);
    overlay_update(&tools->overlay, session, alpha,
                   view_to_world(session->frame.scene_view, tools->window->devices.held.mouse),
                   POINTER_REACH / tools->panel.world.zoom);
}

static void begin_draw_list(Tools *tools, Viewport area) {
    draw_list_begin(&tools->draw_list, (int)ceilf((float)area.width / area.scale),
                    (int)ceilf((float)area.height / area.scale));
}

void tools_paint(Tools *tools, Renderer *renderer, Viewport area, Viewport viewport) {
    const Session *session = tools->session;
    Panel *panel = &tools->panel;
    View scene = session->frame.scene_view;
    /* The window's corner lies beyond the game's, by the letterbox bars. */
    Vec2 corner = vec2_scale((Vec2){viewport.x, viewport.y}, -1 / viewport.scale);
    panel->world =
        (View){view_to_world(scene, corner), scene.zoom * viewport.scale / area.scale, scene.angle};
    begin_draw_list(tools, area);
    if (session->redo.active) {
        toasts_paint_redo(&session->redo, panel);
        renderer_overlay(renderer, &tools->draw_list, area);
        return;
    }
    overlay_paint(&tools->overlay, session, panel, tools->alpha);
    Area room = {0, 0, tools->draw_list.width, tools->draw_list.height};
    if (timeline_is_open(&tools->timeline)) room.bottom -= TIMELINE_HEIGHT;
    if (tools->console.open) room.top = console_height(panel);
    timeline_paint(&tools->timeline, session, panel);
    toasts_paint(&session->notices, panel, room);
    if (tools->console.open) tools->caret = console_paint(&tools->console, panel);
    renderer_overlay(renderer, &tools->draw_list, area);
}

void tools_paint_notices(void *context, Renderer *renderer, Viewport area) {
    Tools *tools = context;
    begin_draw_list(tools, area);
    toasts_paint(&tools->session->notices, &tools->panel, (Area){0, 0, area.width, area.height});
    renderer_overlay(renderer, &tools->draw_list, area);
}
