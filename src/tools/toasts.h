/* Paints a session's notices (sim/notices.h) over the game. There are three kinds: an error screen
 * that covers the game, a banner at the top while the source does not load, and a toast, which is a
 * short-lived message at the bottom, such as what a reload changed. */
#pragma once

#include "sim/notices.h"
#include "sim/redo.h"
#include "tools/panel.h"

/* `room` is the part of the panel that the console and the timeline leave free. */
void toasts_paint(const Notices *notices, const Panel *panel, Area room);

/* Paints the progress of a redo along the bottom of the window. */
void toasts_paint_redo(const Redo *redo, const Panel *panel);
