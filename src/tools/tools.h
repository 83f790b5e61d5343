/* The tools that an author uses while a game runs in a window: the overlay (F1), the console (F2),
 * restarting (F5), redo (Shift+F5), the timeline (F6) and screenshots (F12).
 *
 * This module decides whether an input event goes to a tool or to the game, and paints the tools
 * over the game's frame. A packed game has no tools, and shows only its notices.
 *
 * Positions are in window points (see tools/panel.h) unless a comment says otherwise. */
#pragma once

#include "platform/window.h"
#include "render/renderer.h"
#include "tools/console.h"
#include "tools/overlay.h"
#include "tools/timeline.h"

typedef struct Tools {
    Session *session;
    Window *window;
    Renderer *const *renderer; /* The window's, or NULL while it has none. */
    DrawList draw_list;        /* The tools' own, painted after the game's. */
    Panel panel; /* As it was last painted, which is what a click must be tested against. */
    Overlay overlay;
    Console console;
    Timeline timeline;
    Vec2 caret;         /* Where the console's caret was last painted. */
    double alpha;       /* How far between two ticks the frame on the screen is, from 0 to 1. */
    bool redo_wanted;   /* It starts once any pending save has been applied. */
    bool dropped_input; /* The game missed some input while it was not running. */
} Tools;

/* All three are borrowed, and need not be open yet, but `session->game` must be set.
 * Returns NULL if memory runs out. */
Tools *tools_create(Session *session, Window *window, Renderer *const *renderer);

/* `tools` may be NULL. */
void tools_destroy(Tools *tools);

/* The window's EventFilter; `context` is the Tools. Returns true if a tool used the event, in which
 * case the game does not get it. */
bool tools_take_event(void *context, const SDL_Event *event);

/* The window's InputSink; `context` is the Tools. Adds the event to the input log for the game's
 * next tick. It is dropped while a replay is playing, the timeline is open, or the game is not
 * running. */
void tools_log_input(void *context, InputEvent event);

/* Whether the mouse pointer must show even if the game has hidden it. */
bool tools_want_pointer(const Tools *tools);

/* Call it once a frame, before the ticks. It does the work of a redo, or of a seek. */
void tools_begin_frame(Tools *tools);

/* Call it once a frame, after rt.draw has been called with `alpha`. */
void tools_update(Tools *tools, double alpha);

/* Paints the tools and the notices. `area` is the whole window, and `viewport` is the part of it
 * that the game's frame covers. */
void tools_paint(Tools *tools, Renderer *renderer, Viewport area, Viewport viewport);

/* Paints only the notices, for --screenshot. It is a PaintMore; `context` is the Tools. */
void tools_paint_notices(void *context, Renderer *renderer, Viewport area);
