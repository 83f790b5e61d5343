/* The OpenGL renderer's textures: images, the game's surfaces, and its own scratch layers.
 *
 * Every texture holds premultiplied alpha, with its top row first. Premultiplied colours filter
 * without dark fringes, and can be composed through any number of canvases without changing. */
#pragma once

#include "render/effects.h"
#include "render/gl/api.h"

/* All zero is one that does not exist. */
typedef struct Texture {
    GLuint name;
    GLuint framebuffer; /* Only for one that can be drawn into. */
    int width, height;
    uint64_t used_frame;
} Texture;

/* Set `gl` and `assets`, and leave the rest zero. */
typedef struct Textures {
    const Gl *gl;
    Assets *assets;
    uint64_t frame; /* Counts the frames that have been painted. */

    struct ImageTexture *images; /* By asset id. */
    size_t image_capacity;
    uint64_t evictions; /* The asset cache's count, when it was last looked at. */

    struct Surface *surfaces; /* In order of their numbers. */
    size_t surface_count, surface_capacity;
} Textures;

/* The functions that make or fill a texture change what is bound, both texture and framebuffer. */

/* Gives `texture` a size, unless it has it already. It is then transparent if `drawable`, and
 * otherwise undefined. False, leaving no texture, if the driver refuses. */
bool texture_resize(const Gl *gl, Texture *texture, int width, int height, bool drawable);

/* Replaces part of it with pixels that have straight alpha. */
void texture_write(const Gl *gl, const Texture *texture, int x, int y, int w, int h,
                   const Color *pixels);
void texture_free(const Gl *gl, Texture *texture);

void gl_textures_free(Textures *textures);

/* Frees the textures of images that the asset cache has evicted. */
void gl_textures_begin_frame(Textures *textures);

/* Frees the surfaces that the game no longer holds, and that this frame has not used. */
void gl_textures_end_frame(Textures *textures, const DrawList *draw_list);

/* Uploads an image on first use. The result has no `name` if there is no such surface, or the image
 * cannot be shown; the latter is said once, on standard error. */
Texture gl_textures_find(Textures *textures, TextureRef ref);

/* False if the driver refuses a surface of that size. */
bool gl_textures_upload(Textures *textures, const UploadRecord *upload);
