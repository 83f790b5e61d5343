/* Keeps the window's icon up to date with rt.config, and with the image's file. */
#pragma once

#include "platform/window.h"
#include "sim/game.h"

/* Which icon the window has. It starts as zero. */
typedef struct WindowIcon {
    AssetId image; /* 0 for the runtime's own. */
    uint32_t version;
} WindowIcon;

/* It does little unless the icon has changed. The window must be open. */
void window_icon_follow(WindowIcon *shown, const Window *window, Game *game);
