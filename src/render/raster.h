/* Scan conversion: turns a shape of any size into horizontal runs of pixels.
 *
 * The software renderer fills all polygons this way, and the OpenGL one those that are not convex.
 * Coordinates are pixels of the output. The cost follows what shows of a shape, not its size. */
#pragma once

#include "render/commands.h"
#include "render/geometry.h"

/* Receives a rectangle of whole pixels, whose colour's alpha is scaled by how much is covered. */
typedef void SpanSink(void *context, int left, int top, int right, int bottom, Color color);

/* Set the public fields, and leave the rest zero. They may change between shapes. */
typedef struct Rasterizer {
    SpanSink *sink;
    void *context;
    int width, height; /* Of the output. Nothing beyond it is reported. */
    bool hard_edges;   /* A pixel is covered wholly or not at all, for pixel art. */

    struct Edge *edges; /* Private: memory that is kept for the next shape. */
    size_t capacity;
} Rasterizer;

void rasterizer_free(Rasterizer *rasterizer);

/* Fills a path (see render/path.h) whose points are multiplied by `scale`. If there is no memory
 * for its edges, nothing is filled. */
void rasterize_path(Rasterizer *rasterizer, const Vec2 *points, size_t count, double scale,
                    Color color);

/* Fills a disc, but for the radius `hole` at its middle. */
void rasterize_circle(const Rasterizer *rasterizer, Vec2 centre, double radius, double hole,
                      Color color);
