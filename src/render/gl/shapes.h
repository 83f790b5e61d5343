/* Paints rectangles, circles, lines and polygons with OpenGL. */
#pragma once

#include "render/gl/batch.h"
#include "render/raster.h"

/* Paints a command of one of the kinds from DRAW_RECT to DRAW_POLYGON. `rasterizer` is only for its
 * memory. */
void gl_paint_shape(GlBatch *batch, Rasterizer *rasterizer, const DrawList *draw_list,
                    const DrawCommand *command);
