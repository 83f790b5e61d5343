/* The part of the overlay that lists the functions in which ticks spend the most time.
 * A zeroed ProfilePanel is empty. */
#pragma once

#include "script/profiler.h"
#include "sim/game.h"
#include "tools/panel.h"

#define PROFILE_ROWS 6

typedef struct ProfilePanel {
    Profiler profiler;
    int64_t started; /* The log tick from which `profiler` has been filled. */
    ProfiledFunction rows[PROFILE_ROWS];
    int row_count;
    double total;
} ProfilePanel;

/* Call it once a frame. The game is profiled only while the panel is `shown`. */
void profile_panel_update(ProfilePanel *profile, Game *game, bool shown);

/* `at` is the top left of the text. */
void profile_panel_paint(const ProfilePanel *profile, const Panel *panel, Vec2 at, double width);
