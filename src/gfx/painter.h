/* Turns canvases into pixels, on a window or in a file. */
#pragma once

#include "base/error.h"
#include "gfx/canvas.h"
#include "platform/viewport.h"

typedef struct Painter Painter;
struct SDL_Renderer;

/* `renderer` must outlive the painter. NULL on failure. */
Painter *painter_create(struct SDL_Renderer *renderer, Error *error);
void painter_destroy(Painter *painter);

/* Starts a frame: paints the canvas into `viewport`, with black around it. Pixel art is painted at
 * the canvas's size and then enlarged. */
void painter_paint(Painter *painter, const Canvas *canvas, Viewport viewport, bool pixel_art);

/* Paints the canvas's marks, without its background, over the frame. */
void painter_overlay(Painter *painter, const Canvas *canvas, Viewport viewport);

/* The height that `text` takes in a viewport of that scale, in canvas pixels. */
float painter_text_height(Painter *painter, const char *text, TextStyle style, float scale);
