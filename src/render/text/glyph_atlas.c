#include "render/text/glyph_atlas.h"

#include <stdlib.h>
#include <string.h>

#define SLOTS 16384 /* At most half are used. */

typedef struct AtlasSlot {
    GlyphKey key; /* Its size is 0 in a free slot. */
    AtlasGlyph glyph;
} AtlasSlot;

/* The texture fills row by row. Each row, or shelf, is as high as its highest picture. */
struct GlyphAtlas {
    GlyphPainter painter;
    int shelf_x, shelf_y, shelf_height, count;
    AtlasSlot slots[SLOTS];
};

GlyphAtlas *glyph_atlas_create(GlyphPainter painter) {
    GlyphAtlas *atlas = calloc(1, sizeof *atlas);
    if (atlas) atlas->painter = painter;
    return atlas;
}

void glyph_atlas_destroy(GlyphAtlas *atlas) {
    free(atlas);
}

const GlyphPainter *glyph_atlas_painter(const GlyphAtlas *atlas) {
    return &atlas->painter;
}

static bool same_key(const GlyphKey *a, const GlyphKey *b) {
    return a->glyph == b->glyph && a->face == b->face && a->size == b->size &&
           a->strike == b->strike && a->outline == b->outline && a->look == b->look &&
           a->hard_edges == b->hard_edges;
}

/* The slot that holds `key`, or the free one where it would go. */
static AtlasSlot *find_slot(GlyphAtlas *atlas, const GlyphKey *key) {
    uint64_t mixed = key->face + (key->glyph | (uint64_t)key->size << 20 |
                                  (uint64_t)key->outline << 32 | (uint64_t)key->look << 44);
    for (uint64_t at = mixed * 0x9e3779b97f4a7c15 >> 50;; at++) {
        AtlasSlot *slot = &atlas->slots[at % SLOTS];
        if (slot->key.size == 0 || same_key(&slot->key, key)) return slot;
    }
}

static GlyphImage render(Face *face, const GlyphKey *key) {
    GlyphImage image = face->type->render(face, key->glyph, key->strike ? key->strike : key->size);
    GlyphFilter filter = key->hard_edges   ? FILTER_NEAREST
                         : face->pixelated ? FILTER_AREA
                                           : FILTER_LINEAR;
    if (key->strike) glyph_image_scale(&image, (float)key->size / (float)key->strike, filter);
    if (key->look != GLYPH_PLAIN) {
        glyph_image_outline(&image, (float)key->outline / 4, key->look == GLYPH_HOLLOW,
                            key->hard_edges);
    }
    return image;
}

/* What is too large even for an empty atlas is cropped. */
static GlyphImage with_border(const GlyphImage *image) {
    enum { MOST = GLYPH_ATLAS_SIDE - 2 };
    if (!image->pixels) return *image;
    int width = image->width < MOST ? image->width : MOST;
    int height = image->height < MOST ? image->height : MOST;
    GlyphImage padded = glyph_image_create(image->left - 1, image->top - 1, width + 2, height + 2);
    for (ptrdiff_t y = 0; padded.pixels && y < height; y++) {
        memcpy(padded.pixels + (y + 1) * padded.width + 1, image->pixels + y * image->width,
               (size_t)width * sizeof(Color));
    }
    return padded;
}

static void make_room(GlyphAtlas *atlas, int width, int height) {
    if (atlas->shelf_x + width > GLYPH_ATLAS_SIDE) {
        atlas->shelf_y += atlas->shelf_height;
        atlas->shelf_x = atlas->shelf_height = 0;
    }
    if (atlas->shelf_y + height <= GLYPH_ATLAS_SIDE && atlas->count < SLOTS / 2) return;
    atlas->painter.flush(atlas->painter.context);
    memset(atlas->slots, 0, sizeof atlas->slots);
    atlas->shelf_x = atlas->shelf_y = atlas->shelf_height = atlas->count = 0;
}

static const AtlasGlyph *add(GlyphAtlas *atlas, Face *face, const GlyphKey *key) {
    GlyphImage bare = render(face, key), image = with_border(&bare);
    make_room(atlas, image.width, image.height);
    if (image.pixels) {
        atlas->painter.upload(atlas->painter.context, atlas->shelf_x, atlas->shelf_y, image.width,
                              image.height, image.pixels);
    }
    free(bare.pixels);
    free(image.pixels);
    AtlasSlot *slot = find_slot(atlas, key);
    slot->key = *key;
    slot->glyph = (AtlasGlyph){{(uint16_t)atlas->shelf_x, (uint16_t)atlas->shelf_y,
                                (uint16_t)image.width, (uint16_t)image.height},
                               image.left,
                               image.top,
                               bare.keeps_colors};
    atlas->count++;
    atlas->shelf_x += image.width;
    if (image.height > atlas->shelf_height) atlas->shelf_height = image.height;
    return &slot->glyph;
}

const AtlasGlyph *glyph_atlas_get(GlyphAtlas *atlas, Face *face, const GlyphKey *key) {
    const AtlasSlot *slot = find_slot(atlas, key);
    return slot->key.size ? &slot->glyph : add(atlas, face, key);
}
