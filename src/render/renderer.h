/* Turns draw lists into pixels, in a window or in a file, with whichever back end suits.
 *
 * A window with an OpenGL context is always painted by render/gl. Other windows, and screenshots,
 * are painted by render/sdl in software until a frame needs OpenGL. A context is then made off the
 * screen and its pictures are copied over, so the window itself never has to be replaced.
 *
 * Functions that paint return false if a shader does not compile, a canvas is too large for the
 * graphics card, or OpenGL is needed and there is none. The error is for the game's author. What
 * could be painted has been, and the renderer remains usable. */
#pragma once

#include "core/error.h"
#include "core/viewport.h"
#include "render/draw_list.h"
#include "render/text/fonts.h"

typedef struct Renderer Renderer;

/* The SDL objects of a Window. All NULL means that there is no window. */
typedef struct RenderWindow {
    void *handle;   /* An SDL_Window. */
    void *software; /* Its SDL_Renderer; or NULL if it has an OpenGL context, which is current. */
} RenderWindow;

/* The window and `fonts` must outlive the result. Images and shaders are looked up among the assets
 * of `fonts`, and from now on an edited shader replaces the old one only if it compiles. NULL on
 * failure. */
Renderer *renderer_create(RenderWindow window, Fonts *fonts, Error *error);
void renderer_destroy(Renderer *renderer);

/* Starts a frame in the window: paints the list into `viewport`, with black around it. Pixel art is
 * painted at the list's own size and then enlarged. */
bool renderer_draw(Renderer *renderer, const DrawList *draw_list, Viewport viewport, bool pixel_art,
                   Error *error);

/* Paints the list's commands, without its background, over the frame. It must not need OpenGL. */
void renderer_overlay(Renderer *renderer, const DrawList *draw_list, Viewport viewport);

/* Shows the frame in the window. */
void renderer_present(Renderer *renderer);

/* For a frame that nobody is going to see: does only what it does to canvases and pixels. */
bool renderer_skip(Renderer *renderer, const DrawList *draw_list, bool pixel_art, Error *error);

/* Paints more over a screenshot, with renderer_overlay. The frame fills `area`. */
typedef void PaintMore(void *context, Renderer *renderer, Viewport area);

/* Saves the frame as a PNG of its own size. `more` may be NULL. */
bool renderer_screenshot(Renderer *renderer, const char *path, const DrawList *draw_list,
                         bool pixel_art, PaintMore *more, void *context, Error *error);

/* False if a shader that has been loaded does not compile. Without OpenGL, they all pass. */
bool renderer_check_shaders(Renderer *renderer, Error *error);
