/* Paints images, and keeps a texture for each. Private to src/render. */
#pragma once

#include "render/sdl/target.h"

/* Set `assets`, and leave the rest zero. */
typedef struct Textures {
    Assets *assets;
    struct Texture *all; /* By asset id. */
    size_t count;
    uint64_t evictions; /* The asset cache's count, when it was last looked at. */
} Textures;

void textures_free(Textures *textures);

/* Drops the textures of images that the asset cache has evicted. */
void textures_begin_frame(Textures *textures);
void paint_image(const Target *target, Textures *textures, const DrawCommand *command);
