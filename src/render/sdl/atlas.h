/* One texture of small white pictures: discs and rings. Private to src/render/sdl. */
#pragma once

#include "render/sdl/batch.h"

#define ATLAS_LARGEST_ENTRY 400 /* The longest side that the atlas takes. */

typedef struct Atlas Atlas;

/* A picture in the atlas. It is good until the next one is added. */
typedef struct AtlasEntry {
    uint64_t key;
    SDL_Rect place;
    float left, top; /* Of the picture, from the point at which it is drawn. */
} AtlasEntry;

/* `batch` must outlive it. NULL if malloc fails. */
Atlas *atlas_create(Batch *batch);
void atlas_destroy(Atlas *atlas);

/* NULL if the atlas does not hold it. A key is never 0. */
const AtlasEntry *atlas_find(Atlas *atlas, uint64_t key);

/* Adds `coverage`, one byte a pixel, of the size of `entry.place`. A full atlas is emptied. */
const AtlasEntry *atlas_add(Atlas *atlas, AtlasEntry entry, const uint8_t *coverage);
void atlas_paint(Atlas *atlas, const AtlasEntry *entry, float x, float y, Color color);
