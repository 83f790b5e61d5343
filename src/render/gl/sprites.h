/* Paints what may have a texture with OpenGL: images, text, meshes and particles. */
#pragma once

#include "render/gl/batch.h"
#include "render/text/paint.h"

/* The texture that glyphs are drawn from. Set `batch` and `fonts`, and leave the rest zero. It must
 * not move afterwards. */
typedef struct GlGlyphs {
    GlBatch *batch;
    Fonts *fonts;
    GlyphAtlas *atlas;
    Texture texture;
} GlGlyphs;

void gl_glyphs_free(GlGlyphs *glyphs);
void gl_paint_text(GlGlyphs *glyphs, const DrawCommand *command, const void *record);

/* Paints `command`, and those after it that show the same image in the same way, short of `end`.
 * Returns the first that it has not painted. */
const DrawCommand *gl_paint_images(GlBatch *batch, const DrawCommand *command,
                                   const DrawCommand *end);

void gl_paint_mesh(GlBatch *batch, const MeshRecord *mesh);
void gl_paint_particles(GlBatch *batch, const ParticlesRecord *particles);
