/* The author's tools in a window: which of them has the keyboard and the mouse, and what shows over
 * the game. */
#pragma once

#include "platform/window.h"
#include "render/renderer.h"
#include "tools/console.h"
#include "tools/overlay.h"
#include "tools/timeline.h"

typedef struct Tools {
    Session *session;
    Window *window;
    DrawList draw_list;
    Panel panel; /* As it was last painted. */
    Overlay overlay;
    Console console;
    Timeline timeline;
    Vec2 caret;   /* The console's, in the window's points. */
    double alpha; /* Of the frame that shows. */
} Tools;

/* NULL if malloc fails. */
Tools *tools_create(Session *session, Window *window);
void tools_destroy(Tools *tools);

/* An EventFilter, for the Tools at `context`. */
bool tools_take_event(void *context, const SDL_Event *event);

/* Logs input for the game's next tick, unless a replay or the timeline is in control. An InputSink,
 * for the Tools at `context`. */
void tools_log_input(void *context, InputEvent event);

/* Whether something shows for which the user needs the pointer, whatever the game wishes. */
bool tools_want_pointer(const Tools *tools);

/* Once a frame, after it is drawn with `alpha`. */
void tools_update(Tools *tools, double alpha);

/* Paints the tools and the notices over the frame, which is in `viewport`. */
void tools_paint(Tools *tools, Renderer *renderer, Viewport area, Viewport viewport);

/* A PaintMore for a screenshot: the notices alone. */
void tools_paint_notices(void *context, Renderer *renderer, Viewport area);
