#include "tools/panel.h"

#include "render/text/layout.h"

#include <string.h>

#define PADDING 8

Vec2 panel_measure(const Panel *panel, const char *text, TextStyle style) {
    return text_layout_measure(panel->fonts, style, text, strlen(text));
}

void panel_write(const Panel *panel, const char *text, Vec2 at, TextStyle style, Color color) {
    Text plain = {text, .length = (uint32_t)strlen(text), .style = style, .color = color};
    draw_list_text(panel->draw_list, &plain, at, 0, (Color){255, 255, 255, 255});
}

void panel_card(const Panel *panel, const char *text, Vec2 at) {
    DrawList *draw_list = panel->draw_list;
    TextStyle style = {.size = PANEL_TEXT, .width = (float)draw_list->width / 2};
    Vec2 size = vec2_add(panel_measure(panel, text, style), (Vec2){2 * PADDING, 2 * PADDING});
    at.x = fmax(fmin(at.x, draw_list->width - size.x), 0);
    at.y = fmax(fmin(at.y, draw_list->height - size.y), 0);
    draw_list_rect(draw_list, at.x, at.y, size.x, size.y, INK_SLATE);
    panel_write(panel, text, vec2_add(at, (Vec2){PADDING, PADDING}), style, INK_WHITE);
}
