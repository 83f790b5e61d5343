/* Records the drawing that goes beyond shapes and images: canvases, masks, shaders, gradients,
 * meshes, particles and lights. All but the particles need the OpenGL renderer.
 *
 * A surface is a texture that the game fills: a canvas, or a copy of an rt.gfx.pixels. The renderer
 * keeps it from one frame to the next, under a number that the caller chooses and never reuses. So
 * a list that changes surfaces must be painted once, and before any later list.
 *
 * As in draw_list.h, a function that returns a record returns NULL if nothing is being recorded,
 * and otherwise the caller must fill it before drawing anything else. */
#pragma once

#include "render/draw_list.h"

#define SURFACE_LARGEST_SIDE 8192
#define GRADIENT_MOST_COLORS 8

/* An image, a canvas or pixels. All zero is none. */
typedef struct TextureRef {
    uint32_t id;    /* Of an asset, or of a surface. */
    uint32_t flags; /* DRAW_FROM_SURFACE, DRAW_NEAREST and DRAW_LINEAR. */
} TextureRef;

/* Of DRAW_UPLOAD. A surface that the renderer does not have yet is made, and starts transparent. */
typedef struct UploadRecord {
    uint32_t surface;
    int width, height; /* Of the surface. */
    int x, y, w, h;    /* The part that `pixels` replace, which may be empty. */
    Color pixels[];    /* With straight alpha. */
} UploadRecord;

/* Of DRAW_SHADER. */
typedef struct ShaderRecord {
    AssetId shader;
    uint32_t version; /* Of the asset, whose uniforms say what the words are. */
    uint32_t words[];
} ShaderRecord;

/* Of DRAW_GRADIENT. Its colours are evenly spaced from 0 to 1: along the x axis of the gradient's
 * own space or, if it is radial, outwards from the origin. */
typedef struct GradientRecord {
    Transform from_target;
    bool radial;
    int count;
    Color colors[GRADIENT_MOST_COLORS];
} GradientRecord;

typedef struct MeshVertex {
    float x, y, u, v;
    Color color;
} MeshVertex;

/* Of DRAW_MESH: three vertices for each triangle. */
typedef struct MeshRecord {
    TextureRef texture;
    Color flash;
    uint32_t count;
    MeshVertex vertices[];
} MeshRecord;

typedef struct ParticleSprite {
    float x, y, size, angle;
    Color color;
    float frame; /* From 0. */
} ParticleSprite;

/* Of DRAW_PARTICLES. Without a texture, a particle is a disc, `size` across. With one, it is a
 * frame of that picture, which is `size` wide. The frames lie in rows, as in a sheet. */
typedef struct ParticlesRecord {
    Transform to_target;
    TextureRef texture;
    int frame_width, frame_height, margin, spacing, columns;
    uint32_t count;
    ParticleSprite sprites[];
} ParticlesRecord;

/* Casts a shadow on its right-hand side, looking from a to b with y pointing down. Its ends are
 * relative to the light. */
typedef struct ShadowEdge {
    float ax, ay, bx, by;
} ShadowEdge;

/* Of DRAW_LIGHT. Lengths are the world's. */
typedef struct LightRecord {
    Transform to_target; /* From the space that has the light at its origin. */
    float radius, falloff, intensity;
    float size;          /* The radius of the source, which softens shadows. */
    float angle, spread; /* The direction of a cone, and its whole width. */
    uint32_t edge_count;
    ShadowEdge edges[];
} LightRecord;

/* Returns room for the `w` by `h` pixels at x, y, row by row. */
Color *draw_list_upload(DrawList *draw_list, const UploadRecord *upload);

/* Notes that the commands which follow read a surface. Call it before recording them. */
void draw_list_read_surface(DrawList *draw_list, uint32_t surface);

/* Lists the surfaces that the game still holds, so that the renderer can free the rest. Returns
 * room for their numbers. Call it last in a frame. */
uint32_t *draw_list_keep_surfaces(DrawList *draw_list, uint32_t count);

/* Whether `next` clears every canvas that `last` paints, before it reads it. Then nobody could tell
 * if `last` was never painted. */
bool draw_list_supersedes(const DrawList *next, const DrawList *last);

/* Makes a surface the target, with no view, transform, clip or mask. False if MOST_NESTED_TARGETS
 * are in use. */
bool draw_list_begin_canvas(DrawList *draw_list, uint32_t surface, int width, int height);

/* Makes later drawing build a mask for the present target. False as above. */
bool draw_list_begin_mask(DrawList *draw_list, bool inverted);

/* Ends the innermost canvas or mask, and brings back all that it replaced. */
void draw_list_end_target(DrawList *draw_list);
void draw_list_lift_mask(DrawList *draw_list);

/* The canvas that is being drawn into; 0 for the screen or a mask. */
static inline uint32_t draw_list_canvas(const DrawList *draw_list) {
    return draw_list->target_depth ? draw_list->outer[draw_list->target_depth - 1].surface : 0;
}

/* Uses a shader from here on, with a copy of `count` words for its uniforms. Asset 0 is none.
 * Nothing is recorded if nothing changes, so that sprites with the same shader stay in a batch. */
void draw_list_shader(DrawList *draw_list, AssetId shader, uint32_t version, const uint32_t *words,
                      size_t count);

/* Colours later shapes with a gradient that spans `bounds`, which is in the world. A linear one
 * runs in the direction `angle`. `gradient` needs no `from_target`. */
void draw_list_begin_gradient(DrawList *draw_list, GradientRecord gradient, double angle,
                              Area bounds);
void draw_list_end_gradient(DrawList *draw_list);

/* Returns room for a mesh of `count` vertices, which are to be in the target's pixels. Once it is
 * filled, draw_list_mesh draws it. */
MeshRecord *draw_list_new_mesh(DrawList *draw_list, uint32_t count, uint32_t *start);
void draw_list_mesh(DrawList *draw_list, uint32_t start);

/* `particles` has all but the sprites, and `to_target` leads only as far as the world. */
ParticlesRecord *draw_list_particles(DrawList *draw_list, const ParticlesRecord *particles);

/* Multiplies the target by `ambient` plus all the lights that are added straight afterwards. */
void draw_list_lights(DrawList *draw_list, Color ambient);

/* `light` needs no `to_target` or edges. False if it lights nothing that shows. */
bool draw_list_light(DrawList *draw_list, Vec2 at, const LightRecord *light, Color color);

/* Adds to the light that was the last thing recorded. */
void draw_list_shadow_edge(DrawList *draw_list, ShadowEdge edge);
