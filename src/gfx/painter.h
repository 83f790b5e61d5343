/* Turns canvases into pixels, on a window or in a file. */
#pragma once

#include "base/error.h"
#include "gfx/canvas.h"
#include "gfx/fonts.h"
#include "platform/viewport.h"

typedef struct Painter Painter;
struct SDL_Renderer;

/* `renderer` and `fonts` must outlive the painter, and images are among the assets of `fonts`. NULL
 * on failure. */
Painter *painter_create(struct SDL_Renderer *renderer, Fonts *fonts, Error *error);
void painter_destroy(Painter *painter);

/* Starts a frame: paints the canvas into `viewport`, with black around it. Pixel art is painted at
 * the canvas's size and then enlarged. */
void painter_paint(Painter *painter, const Canvas *canvas, Viewport viewport, bool pixel_art);

/* Paints the canvas's marks, without its background, over the frame. */
void painter_overlay(Painter *painter, const Canvas *canvas, Viewport viewport);
