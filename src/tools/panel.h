/* What the runtime's own tools draw on: a surface that covers the whole window, a palette, and
 * helpers for text.
 *
 * Its unit is the window point, which is a pixel divided by the display's scale. So the tools have
 * the same size on any display, whatever the size of the game's screen or its camera's zoom. */
#pragma once

#include "render/draw_list.h"
#include "render/text/fonts.h"
#include "render/text/text.h"

#define INK_WHITE ((Color){248, 250, 252, 255})
#define INK_GREY ((Color){174, 186, 202, 255})
#define INK_DIM ((Color){71, 85, 105, 255})
#define INK_AMBER ((Color){253, 211, 100, 255})
#define INK_PINK ((Color){254, 178, 178, 255})
#define INK_RED ((Color){244, 63, 94, 255})
#define INK_GREEN ((Color){34, 197, 94, 255})
#define INK_BLUE ((Color){56, 189, 248, 255})
#define INK_SLATE ((Color){15, 23, 42, 235})
#define INK_MAROON ((Color){127, 29, 29, 240})

#define PANEL_MARGIN 14
#define PANEL_TEXT 13.0F /* The usual size of text. */

/* The pointers are borrowed. */
typedef struct Panel {
    DrawList *draw_list;
    Fonts *fonts;
    View world; /* The view in which the game's world lines up with the frame underneath. */
} Panel;

static inline Color faded(Color color, uint8_t alpha) {
    return (Color){color.r, color.g, color.b, alpha};
}

/* The width and height that the text would take. */
Vec2 panel_measure(const Panel *panel, const char *text, TextStyle style);
void panel_write(const Panel *panel, const char *text, Vec2 at, TextStyle style, Color color);

/* Writes small text on a dark card whose top left is `at`, or as near as fits in the window. */
void panel_card(const Panel *panel, const char *text, Vec2 at);
