/* Compiles and keeps the renderer's OpenGL programs, and those made from a game's shaders.
 *
 * One source paints everything, in variants that leave out the features that a batch does not use.
 * That matters where OpenGL is emulated, since every instruction then costs time at every pixel. A
 * variant is compiled when it is first needed, which delays a frame. So on a real card, where the
 * instructions are cheap, all quads share the variant that has every feature. */
#pragma once

#include "render/gl/api.h"
#include "render/shader.h"

typedef enum Feature {
    /* The geometry. With none of these, it is Quads. */
    FEATURE_MESH = 1 << 0,
    FEATURE_PARTICLES = 1 << 1,
    FEATURE_LIGHT = 1 << 2,
    FEATURE_SHADOW = 1 << 3, /* Together with FEATURE_LIGHT. */

    FEATURE_TEXTURE = 1 << 4, /* Something in the batch has a texture. */
    FEATURE_PLAIN = 1 << 5,   /* Something has none. */
    FEATURE_CLAMP = 1 << 6,   /* Filtering has to stay within a region of the texture. */
    FEATURE_EDGES = 1 << 7,   /* Straight edges are smoothed. */
    FEATURE_ROUND = 1 << 8,   /* There are round corners or outlines. */
    FEATURE_WEDGES = 1 << 9,  /* Some Quads are the triangles of a polygon. */
    FEATURE_FLASH = 1 << 10,
    FEATURE_HARD = 1 << 11, /* Pixel art: no pixel is partly covered. */
    FEATURE_MASK = 1 << 12,
    FEATURE_GRADIENT = 1 << 13,
    FEATURE_BACKDROP = 1 << 14 /* As in backdrop.c. */
} Feature;

/* The texture units. Those of a game's sampler2D uniforms follow the first. */
enum { UNIT_IMAGE, UNIT_MASK, UNIT_BACKDROP, UNIT_FIRST_UNIFORM };

typedef struct Program {
    GLuint name; /* 0 if it did not compile. */
    unsigned features;
    AssetId shader;                               /* 0 for the renderer's own. */
    uint32_t version;                             /* Of that asset. */
    char *problem;                                /* Why it did not compile. */
    GLint view, texel, details, target, gradient; /* The places of the rt_ uniforms. */
    GLint uniforms[SHADER_MOST_UNIFORMS];         /* Those of the game's. */
} Program;

/* Set `gl` and `assets`, and leave the rest zero. */
typedef struct Programs {
    const Gl *gl;
    const Assets *assets;
    Program *all;
    size_t count;
} Programs;

void programs_free(Programs *programs);

/* `shader` is an asset, or 0. The result is good until the next call. NULL if it does not compile;
 * for a game's shader, the error then starts with its file and line. */
const Program *programs_find(Programs *programs, unsigned features, AssetId shader, Error *error);

/* Whether a shader compiles. It need not be an asset yet: `file` is only for the error. */
bool programs_check(const Programs *programs, const char *file, const Shader *shader, Error *error);
