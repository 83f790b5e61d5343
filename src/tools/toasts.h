/* Draws a session's notices over the game: the error screen, the banner that says that the source
 * does not load, and the toast that says what a reload did. */
#pragma once

#include "sim/notices.h"
#include "tools/panel.h"

/* `room` is the part of the panel that the other tools leave free. */
void toasts_paint(const Notices *notices, const Panel *panel, Area room);
