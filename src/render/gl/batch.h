/* Gathers shapes, images and glyphs into few OpenGL calls, and holds the state that they are
 * painted with.
 *
 * Each is one instance of a Quad. A batch ends when the texture, the blend, the target or the
 * shader changes; shapes have no texture, and can share a batch with any image. Coordinates are the
 * output's pixels, from the top left of the target. */
#pragma once

#include "render/gl/programs.h"
#include "render/gl/textures.h"

#define BATCH_QUADS 4096

/* Where OpenGL is emulated, a quad of more pixels than this does not share a batch with others that
 * need other features. */
#define LARGE_QUAD_AREA (128 * 128)

/* A parallelogram; or, if `wedge`, the triangle of its centre and the two points `right` and
 * `down`. Then only the edge between those two is smoothed, `radius` is how far that is from the
 * centre, and `uv` holds the rectangle that the texture coordinates span. */
typedef struct Quad {
    float x, y;              /* Its centre. */
    float radius, thickness; /* Of its corners, and of its outline; 0 fills it. */
    float right[2], down[2]; /* From the centre to the middles of two sides. */
    float uv[4];             /* Left, top, right and bottom. */
    Color color, flash;
    bool smooth, textured, clamped, wedge;
} Quad;

/* Where painting goes. */
typedef struct GlTarget {
    GLuint framebuffer;
    int x, y, width, height; /* The part of it that is used, as for glViewport. */
    bool bottom_up;          /* A window has its bottom row first. */
    float scale;             /* Its pixels to one of the draw list. */
    bool hard_edges;
    Area clip;
    GLuint mask; /* A texture of the target's size, or 0. */
    bool mask_inverted;
} GlTarget;

/* Flush before changing a field of the first group directly. */
typedef struct GlBatch {
    GlTarget target;
    const ShaderRecord *shader;     /* NULL for none. */
    const GradientRecord *gradient; /* Likewise. */

    const Gl *gl;
    Programs programs;
    Textures textures;
    Error problem; /* The first thing that could not be painted. Empty if there is none. */

    Blend blend;
    Texture texture;
    float texel[2]; /* The size of one of its pixels, in texture coordinates. */
    bool nearest;
    Texture white, backdrop;
    GLuint buffer, layouts[4], samplers[2];
    unsigned features; /* Of the quads that are waiting. */
    bool has_large;
    int count;
    Quad quads[BATCH_QUADS];
} GlBatch;

/* `batch` must be zero. It keeps both pointers. */
void gl_batch_init(GlBatch *batch, const Gl *gl, Assets *assets);
void gl_batch_free(GlBatch *batch);

/* Paints the quads that are waiting. */
void gl_batch_flush(GlBatch *batch);

void gl_batch_set_blend(GlBatch *batch, Blend blend);

/* For the textured things that follow. */
void gl_batch_set_texture(GlBatch *batch, const Texture *texture, bool nearest);

/* For gl_batch_add: ends the batch if a quad does not belong in it. */
void gl_batch_make_room(GlBatch *batch, unsigned features, bool large);

/* Returns a quad for the caller to fill in. `features` are those that it needs, and include
 * FEATURE_TEXTURE or FEATURE_PLAIN. `area` is about how many pixels it covers. */
static inline Quad *gl_batch_add(GlBatch *batch, unsigned features, float area) {
    if (features != batch->features || area > LARGE_QUAD_AREA || batch->count == BATCH_QUADS)
        gl_batch_make_room(batch, features, area > LARGE_QUAD_AREA);
    return &batch->quads[batch->count++];
}

/* Replaces all that is within the clip. */
void gl_batch_clear(GlBatch *batch, Color color);

/* Notes a problem, unless there is one already. */
void gl_batch_complain(GlBatch *batch, const Error *error);

/* For geometry other than quads: flushes, sets all state, sends `size` bytes of vertices, and fills
 * rt_details with `detail_count` vectors. The caller then draws, unless the result is false. */
bool gl_batch_prepare(GlBatch *batch, unsigned features, const void *vertices, size_t size,
                      const float *details, int detail_count);

/* Copies what the waiting quads cover to the same place in `backdrop`. It changes what is bound.
 * False if the driver has no room for the texture. */
bool gl_copy_backdrop(GlBatch *batch);

/* Binds the target and its clip, for calls of OpenGL that are made directly. */
void gl_batch_bind_target(const GlBatch *batch);

static inline void premultiply(Color color, float rgba[static 4]) {
    rgba[3] = (float)color.a / 255;
    rgba[0] = (float)color.r / 255 * rgba[3];
    rgba[1] = (float)color.g / 255 * rgba[3];
    rgba[2] = (float)color.b / 255 * rgba[3];
}
