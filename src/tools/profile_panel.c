#include "tools/profile_panel.h"

#include <stdio.h>
#include <stdlib.h>

#define PADDING 8
#define ROW 17
#define SHARE_WIDTH 38

void profile_panel_update(ProfilePanel *profile, Game *game, bool shown) {
    bool is_due = (double)llabs(game->log_tick - profile->started) >= game->config.tick_rate;
    if (shown && (is_due || !game->profiler)) {
        int count = profiler_take(&profile->profiler, profile->rows, PROFILE_ROWS, &profile->total);
        profile->row_count = game->profiler && profile->total > 0 ? count : 0;
        profile->started = game->log_tick;
    }
    game->profiler = shown ? &profile->profiler : NULL;
}

void profile_panel_paint(const ProfilePanel *profile, const Panel *panel, Vec2 at, double width) {
    if (!profile->row_count) return;
    draw_list_rect(panel->draw_list, at.x - PADDING, at.y - PADDING, width + 2 * PADDING,
                   profile->row_count * ROW + 2 * PADDING, INK_SLATE);
    for (int i = 0; i < profile->row_count; i++, at.y += ROW) {
        const ProfiledFunction *function = &profile->rows[i];
        double share = function->seconds / profile->total;
        char percent[8];
        snprintf(percent, sizeof percent, "%.0f%%", 100 * share);
        TextStyle style = {.size = PANEL_TEXT};
        draw_list_rect(panel->draw_list, at.x, at.y, share * width, ROW - 2, faded(INK_AMBER, 60));
        panel_write(panel, percent, at, style, INK_AMBER);
        panel_write(panel, function->name, (Vec2){at.x + SHARE_WIDTH, at.y}, style, INK_WHITE);
        double left = SHARE_WIDTH + panel_measure(panel, function->name, style).x + PADDING;
        double size = panel_measure(panel, function->place, style).x;
        /* A long place is made smaller, to fit beside the name. */
        if (size > width - left) style.size *= (float)fmax((width - left) / size, 0.5);
        size = panel_measure(panel, function->place, style).x;
        panel_write(panel, function->place, (Vec2){at.x + width - size, at.y}, style, INK_GREY);
    }
}
