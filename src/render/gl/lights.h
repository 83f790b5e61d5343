/* Paints lights and their shadows.
 *
 * A light map of the target's size starts as the ambient colour, and each light is added to it.
 * Before that, the light's shadows are summed in the map's alpha, which then holds the light back.
 * The finished map multiplies the target, by up to 2. */
#pragma once

#include "render/gl/batch.h"

/* Paints a DRAW_LIGHTS and each DRAW_LIGHT after it, and returns the next command. `map` is a
 * drawable texture of the target's size. */
const DrawCommand *gl_paint_lights(GlBatch *batch, const Texture *map, const DrawList *draw_list,
                                   const DrawCommand *command);
