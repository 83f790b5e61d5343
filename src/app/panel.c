#include "app/panel.h"

#include "gfx/typeset.h"

#include <string.h>

#define PADDING 8

Vec2 panel_measure(const Panel *panel, const char *text, TextStyle style) {
    return typeset_measure(panel->fonts, style, text, strlen(text));
}

void panel_write(const Panel *panel, const char *text, Vec2 at, TextStyle style, Color color) {
    canvas_text(panel->canvas, text, strlen(text), at, style, color);
}

void panel_card(const Panel *panel, const char *text, Vec2 at) {
    Canvas *canvas = panel->canvas;
    TextStyle style = {.size = PANEL_TEXT, .width = (float)canvas->width / 2};
    Vec2 size = vec2_add(panel_measure(panel, text, style), (Vec2){2 * PADDING, 2 * PADDING});
    at.x = fmax(fmin(at.x, canvas->width - size.x), 0);
    at.y = fmax(fmin(at.y, canvas->height - size.y), 0);
    canvas_rect(canvas, at.x, at.y, size.x, size.y, INK_SLATE);
    panel_write(panel, text, vec2_add(at, (Vec2){PADDING, PADDING}), style, INK_WHITE);
}
