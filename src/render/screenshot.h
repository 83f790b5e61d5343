/* Saves a draw list as a PNG of its own size. It needs no window. */
#pragma once

#include "render/renderer.h"

/* Paints more over the frame, which fills `area`. */
typedef void PaintMore(void *context, Renderer *renderer, Viewport area);

/* `more` may be NULL. An error names the file. */
bool screenshot_save(const char *path, Fonts *fonts, const DrawList *draw_list, bool pixel_art,
                     PaintMore *more, void *context, Error *error);
