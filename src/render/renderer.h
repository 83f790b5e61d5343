/* Turns draw lists into pixels, in a window or for a file. */
#pragma once

#include "core/error.h"
#include "core/viewport.h"
#include "render/draw_list.h"
#include "render/text/fonts.h"

typedef struct Renderer Renderer;

/* `sdl` is the window's `renderer`. It and `fonts` must outlive the result. Images are looked up
 * among the assets of `fonts`. NULL on failure. */
Renderer *renderer_create(void *sdl, Fonts *fonts, Error *error);
void renderer_destroy(Renderer *renderer);

/* Starts a frame: paints the list into `viewport`, with black around it. Pixel art is painted at
 * the list's own size and then enlarged. */
void renderer_draw(Renderer *renderer, const DrawList *draw_list, Viewport viewport,
                   bool pixel_art);

/* Paints the list's commands, without its background, over the frame. */
void renderer_overlay(Renderer *renderer, const DrawList *draw_list, Viewport viewport);
