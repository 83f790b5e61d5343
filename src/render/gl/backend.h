/* The OpenGL renderer. It needs OpenGL 3.3, OpenGL ES 3.0 or WebGL 2, and paints every kind of
 * command. Its context must be current during every call.
 *
 * A frame that changes surfaces cannot be painted twice, since the second time would start from
 * what the first left in them. Such a frame is painted into a texture and kept, and that picture is
 * used whenever the same frame is asked for again.
 *
 * A function that paints returns false if a shader does not compile or the driver refuses a
 * texture. It has then painted the rest of the frame. */
#pragma once

#include "core/viewport.h"
#include "render/draw_list.h"
#include "render/gl/api.h"
#include "render/image_codec.h"
#include "render/shader.h"
#include "render/text/fonts.h"

typedef struct GlBackend GlBackend;

/* `fonts` must outlive it. NULL on failure. */
GlBackend *gl_backend_create(GlLookup *lookup, void *context, Fonts *fonts, Error *error);
void gl_backend_destroy(GlBackend *backend);

/* Paints a frame into `viewport` of a window that is `window_height` high, with black around it. */
bool gl_backend_draw(GlBackend *backend, const DrawList *draw_list, Viewport viewport,
                     int window_height, bool pixel_art, Error *error);

/* Paints the list's commands, without its background, over what the window has. */
void gl_backend_overlay(GlBackend *backend, const DrawList *draw_list, Viewport viewport,
                        int window_height);

/* Paints a frame into a texture, at the size of `viewport` or, for pixel art, at its own. */
bool gl_backend_draw_offscreen(GlBackend *backend, const DrawList *draw_list, Viewport viewport,
                               bool pixel_art, Error *error);

/* That texture's picture, which lasts until the next call. It has no pixels if there is none. */
Bitmap gl_backend_read(GlBackend *backend);

/* Does what a frame does to surfaces, and leaves out the rest. */
bool gl_backend_update_surfaces(GlBackend *backend, const DrawList *draw_list, bool pixel_art,
                                Error *error);

/* As programs_check. */
bool gl_backend_check_shader(GlBackend *backend, const char *file, const Shader *shader,
                             Error *error);
