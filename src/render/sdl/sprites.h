/* Paints images, and keeps a texture for each. Private to src/render. */
#pragma once

#include "render/sdl/target.h"

/* Set `assets`, and leave the rest zero. */
typedef struct Textures {
    const Assets *assets;
    struct Texture *all; /* By asset id. */
    size_t count;
} Textures;

void textures_free(Textures *textures, Batch *batch);
void paint_image(const Target *target, Textures *textures, const DrawCommand *command);
