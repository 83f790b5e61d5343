/* Turns canvases into pixels, on a window or in a file. */
#pragma once

#include "core/error.h"
#include "core/viewport.h"
#include "render/draw_list.h"
#include "render/text/fonts.h"

typedef struct Renderer Renderer;
struct SDL_Renderer;

/* `sdl` and `fonts` must outlive the painter, and images are among the assets of `fonts`. NULL
 * on failure. */
Renderer *renderer_create(struct SDL_Renderer *sdl, Fonts *fonts, Error *error);
void renderer_destroy(Renderer *renderer);

/* Starts a frame: paints the canvas into `viewport`, with black around it. Pixel art is painted at
 * the canvas's size and then enlarged. */
void renderer_draw(Renderer *renderer, const DrawList *draw_list, Viewport viewport,
                   bool pixel_art);

/* Paints the canvas's marks, without its background, over the frame. */
void renderer_overlay(Renderer *renderer, const DrawList *draw_list, Viewport viewport);
