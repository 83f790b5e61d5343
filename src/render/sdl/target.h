/* What the software renderer is painting into. Private to src/render/sdl. */
#pragma once

#include "render/raster.h"
#include "render/sdl/atlas.h"

typedef struct Target {
    Batch *batch;
    Atlas *atlas;
    Rasterizer *rasterizer;
    float scale;         /* Output pixels to a pixel of the draw list. */
    float width, height; /* In output pixels. */
    bool hard_edges;     /* No smoothing, for pixel art. */
} Target;

/* For coordinates that are not negative. It is much quicker than roundf. */
static inline float nearest(float value) {
    return (float)(int)(value + 0.5F); // NOLINT(bugprone-incorrect-roundings)
}

static inline float clamp(float value, float low, float high) {
    return value < low ? low : value > high ? high : value;
}

static inline SDL_FPoint point_of(Vec2 point) {
    return (SDL_FPoint){(float)point.x, (float)point.y};
}
