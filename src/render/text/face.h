/* One font, of any kind: which characters it has, how HarfBuzz shapes it, and its glyphs' pictures.
 *
 * An outline font can be drawn at any size. A bitmap font has pictures at one or more fixed sizes,
 * each called a strike, and is scaled from one of those. A kind of font (freetype.c, bmfont.c)
 * puts a Face at the start of its own struct, and fills it in. */
#pragma once

#include "render/text/glyph_image.h"

typedef struct Face Face;

/* What a font says that it is. */
typedef struct FaceName {
    char family[64], style[32]; /* Such as "Roboto" and "Light Italic". Either may be empty. */
    int weight;
    bool italic;
} FaceName;

enum { WEIGHT_REGULAR = 400, WEIGHT_BOLD = 700 };

typedef struct FaceType {
    /* 0 if the font lacks the character. */
    uint32_t (*find_glyph)(Face *face, uint32_t code);

    /* The strike from which to draw text of this size, in pixels to the em; 0 for outlines. */
    int (*choose_strike)(const Face *face, float size);

    /* For a font with no OpenType tables to measure by. In pixels of the strike, or else in the
     * font's units. `kerning` may be NULL. */
    int (*advance)(Face *face, uint32_t glyph, int strike);
    int (*kerning)(Face *face, uint32_t left, uint32_t right);

    /* `size` is a strike, if the font has them. The caller frees the pixels. */
    GlyphImage (*render)(Face *face, uint32_t glyph, int size);
    void (*destroy)(Face *face);
} FaceType;

struct Face {
    const FaceType *type;
    FaceName name;
    uint64_t identity;  /* Tells it from other fonts, and from earlier versions of itself. */
    float natural_size; /* What text has when it asks for no size. */
    int units_per_em;   /* Of what `shaper` gives; 0 if that is pixels of the strike. */
    bool emoji;         /* Some or all of its glyphs have colours of their own. */
    bool pixelated;     /* Its pixels are to stay square when it is enlarged. */
    bool unportable;    /* Its file is of a kind that the players' FreeType does not read. */

    /* If the kind of font leaves this NULL, face_shaper makes one that asks `type`. */
    struct hb_font_t *shaper;
    int shaped_strike;
};

#define DEFAULT_TEXT_SIZE 16

/* Takes NULL too. */
void face_close(Face *face);

static inline bool face_has(Face *face, uint32_t code) {
    return face->type->find_glyph(face, code) != 0;
}

/* The font for HarfBuzz to shape text of this size with, and how many of its units make an em. It
 * is good until the next call. */
struct hb_font_t *face_shaper(Face *face, float size, int *units_per_em);
