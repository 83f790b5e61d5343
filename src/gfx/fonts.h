/* The system's fonts, as one: each character comes from the first font that has it, in
 * fontconfig's order for sans-serif. They are opened on first use. Private to src/gfx. */
#pragma once

#include "gfx/batch.h"

/* Larger text is scaled up from this size, in output pixels. */
#define LARGEST_GLYPH_SIZE 192

typedef struct Fonts Fonts;

/* NULL if malloc fails. */
Fonts *fonts_create(void);
void fonts_destroy(Fonts *fonts);

/* The glyph, placed from its origin on the baseline. With no usable font it is blank. */
const Sprite *fonts_glyph(Fonts *fonts, Batch *batch, uint32_t code, int size);
