/* The author's tools in a window: which of them has the keyboard and the mouse, and what shows over
 * the game. */
#pragma once

#include "app/console.h"
#include "app/overlay.h"
#include "app/scrubber.h"
#include "gfx/painter.h"
#include "platform/window.h"

typedef struct Tools {
    Live *live;
    Window *window;
    Canvas canvas;
    Panel panel; /* As it was last painted. */
    Overlay overlay;
    Console console;
    Scrubber scrubber;
    Vec2 caret;   /* The console's, in the window's points. */
    double alpha; /* Of the frame that shows. */
} Tools;

/* NULL if malloc fails. */
Tools *tools_create(Live *live, Window *window);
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
void tools_paint(Tools *tools, Painter *painter, Viewport area, Viewport viewport);

/* A PaintMore for a screenshot: the notices alone. */
void tools_paint_notices(void *context, Painter *painter, Viewport area);
