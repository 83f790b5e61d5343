#include "render/text/face.h"

#include <hb.h>

void face_close(Face *face) {
    if (!face) return;
    hb_font_destroy(face->shaper);
    face->type->destroy(face);
}

static hb_bool_t get_glyph(hb_font_t *font, void *data, hb_codepoint_t code, hb_codepoint_t *glyph,
                           void *unused) {
    (void)font, (void)unused;
    Face *face = data;
    *glyph = face->type->find_glyph(face, code);
    return *glyph != 0;
}

static hb_position_t get_advance(hb_font_t *font, void *data, hb_codepoint_t glyph, void *unused) {
    (void)font, (void)unused;
    Face *face = data;
    return face->type->advance(face, glyph, face->shaped_strike);
}

static hb_position_t get_kerning(hb_font_t *font, void *data, hb_codepoint_t left,
                                 hb_codepoint_t right, void *unused) {
    (void)font, (void)unused;
    Face *face = data;
    return face->type->kerning(face, left, right);
}

/* Even with no tables, HarfBuzz composes accents, mirrors brackets, and joins Arabic if the font
 * has Unicode's presentation forms. */
static hb_font_t *create_plain_shaper(Face *face) {
    hb_font_funcs_t *functions = hb_font_funcs_create();
    hb_font_funcs_set_nominal_glyph_func(functions, get_glyph, NULL, NULL);
    hb_font_funcs_set_glyph_h_advance_func(functions, get_advance, NULL, NULL);
    if (face->type->kerning)
        hb_font_funcs_set_glyph_h_kerning_func(functions, get_kerning, NULL, NULL);
    /* A face of its own, since HarfBuzz keeps there what it works out from the font's glyphs. */
    hb_face_t *no_tables = hb_face_create(hb_blob_get_empty(), 0);
    hb_font_t *font = hb_font_create(no_tables);
    hb_font_set_funcs(font, functions, face, NULL);
    hb_face_destroy(no_tables);
    hb_font_funcs_destroy(functions);
    return font;
}

hb_font_t *face_shaper(Face *face, float size, int *units_per_em) {
    if (!face->shaper) face->shaper = create_plain_shaper(face);
    face->shaped_strike = face->type->choose_strike(face, size);
    *units_per_em = face->units_per_em ? face->units_per_em : face->shaped_strike;
    hb_font_set_scale(face->shaper, *units_per_em, *units_per_em);
    return face->shaper;
}
