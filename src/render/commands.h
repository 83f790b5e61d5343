/* The commands that a draw list records and a renderer paints.
 *
 * Positions are pixels of the target: the game's screen, or the canvas that is attached. Cameras
 * and transforms have already been applied. A command has a fixed size; whatever does not fit is
 * in a record in the list's data, `length` bytes from `start`. */
#pragma once

#include "core/color.h"

typedef enum Blend {
    BLEND_ALPHA,
    BLEND_ADD,
    BLEND_MULTIPLY,

    /* The rest are for the images of a map's layers, and need OpenGL. gl/quad.frag has this order.
     */
    BLEND_SCREEN,
    BLEND_OVERLAY,
    BLEND_DARKEN,
    BLEND_LIGHTEN,
    BLEND_COLOR_DODGE,
    BLEND_COLOR_BURN,
    BLEND_HARD_LIGHT,
    BLEND_SOFT_LIGHT,
    BLEND_DIFFERENCE,
    BLEND_EXCLUSION
} Blend;

typedef enum DrawKind {
    DRAW_RECT,    /* Upright, from x, y to x2, y2. */
    DRAW_CIRCLE,  /* Around x, y. */
    DRAW_LINE,    /* From x, y to x2, y2. */
    DRAW_BOX,     /* A rectangle around x, y that may be turned and have round corners. */
    DRAW_POLYGON, /* Its record is a path of Vec2, as in render/path.h. */
    DRAW_TEXT,    /* Its record belongs to src/render/text. */
    DRAW_IMAGE,   /* Its region's top-left corner is at x, y. */

    /* The records of these are in render/effects.h. */
    DRAW_PARTICLES,
    DRAW_MESH,
    DRAW_LIGHTS, /* Multiplies the target by its colour plus each DRAW_LIGHT that follows it. */
    DRAW_LIGHT,

    /* The rest change how later commands are painted. */
    DRAW_CLIP,         /* They stay within the rectangle from x, y to x2, y2. */
    DRAW_CLEAR,        /* Replaces all that is within the clip. */
    DRAW_CANVAS_BEGIN, /* They go to the surface `image`, until the matching DRAW_TARGET_END. */
    DRAW_MASK_BEGIN,   /* They make a mask, which applies from the matching DRAW_TARGET_END. */
    DRAW_TARGET_END,
    DRAW_MASK_OFF,
    DRAW_GRADIENT, /* Colours them, until one that has no record. */
    DRAW_SHADER,   /* Likewise. */
    DRAW_UPLOAD    /* Makes a surface, or copies pixels into one. */
} DrawKind;

/* The bits of a command's `flags`. */
enum {
    DRAW_FROM_SURFACE = 1, /* `image` is a surface (a canvas or pixels), and not an asset. */
    DRAW_SMOOTH_EDGES = 2, /* An image that is turned gets smooth edges, and so cannot tile. */
    DRAW_NEAREST = 4,      /* How an image is filtered, whether or not the game is pixel art. */
    DRAW_LINEAR = 8,
    DRAW_INVERTED = 16 /* A mask hides what it covers. */
};

typedef struct DrawCommand {
    uint8_t kind;  /* DrawKind */
    uint8_t blend; /* Blend */
    uint8_t flags;
    Color color;
    float x, y;
    union {
        struct {
            float x2, y2;
        };
        /* An image's top and left edges; half of a box's; where a text's unit axes land. */
        struct {
            float right[2], down[2];
        };
    };
    union {
        struct {
            float radius;    /* Of a circle, or of a box's corners. */
            float thickness; /* Of a line or an outline; 0 for a filled circle or box. */
        };
        struct {
            uint32_t start, length;
        };
        struct {
            uint32_t image;
            uint16_t region[4]; /* x, y, w, h, in the image's pixels. */
            Color flash;
        };
    };
} DrawCommand;
