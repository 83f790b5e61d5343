/* The software renderer, which paints with the processor alone, through SDL.
 *
 * It is several times quicker than emulated OpenGL, and needs no driver. It paints shapes, images,
 * text and particles, but no list that has `needs_gl` set. */
#pragma once

#include "core/error.h"
#include "core/viewport.h"
#include "render/draw_list.h"
#include "render/image_codec.h"
#include "render/text/fonts.h"

#include <SDL.h>

typedef struct Software Software;

/* `sdl` is one of SDL's software renderers. It and `fonts` must outlive the result. NULL on
 * failure. */
Software *software_create(SDL_Renderer *sdl, Fonts *fonts, Error *error);
void software_destroy(Software *software);

/* Starts a frame: paints the list into `viewport`, with black around it. */
void software_draw(Software *software, const DrawList *draw_list, Viewport viewport,
                   bool pixel_art);

/* Likewise, for a frame that has been painted elsewhere. With no pixels, it is black. */
void software_show(Software *software, Bitmap picture, Viewport viewport, bool pixel_art);

/* Paints the list's commands, without its background, over the frame. */
void software_overlay(Software *software, const DrawList *draw_list, Viewport viewport);
