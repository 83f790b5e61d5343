#include "gfx/fonts.h"

#include <SDL_ttf.h>
#include <fontconfig/fontconfig.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Face {
    TTF_Font *font;
    int size;
    bool unusable;
} Face;

struct Fonts {
    bool opened;
    FcConfig *config;
    FcFontSet *set;
    Face *faces; /* One for each font of `set`. */
    uint8_t coverage[SPRITE_LARGEST * SPRITE_LARGEST];
};

Fonts *fonts_create(void) {
    return calloc(1, sizeof(Fonts));
}

static void open_fonts(Fonts *fonts) {
    fonts->opened = true;
    fonts->config = FcInitLoadConfigAndFonts();
    FcPattern *pattern = FcNameParse((const FcChar8 *)"sans-serif:scalable=true");
    if (TTF_Init() == 0 && fonts->config && pattern) {
        FcResult result;
        FcConfigSubstitute(fonts->config, pattern, FcMatchPattern);
        FcDefaultSubstitute(pattern);
        fonts->set = FcFontSort(fonts->config, pattern, FcTrue, NULL, &result);
    }
    if (pattern) FcPatternDestroy(pattern);
    if (fonts->set && fonts->set->nfont)
        fonts->faces = calloc((size_t)fonts->set->nfont, sizeof(Face));
    if (!fonts->faces) fputs("runtime: no font is installed, so text cannot be shown\n", stderr);
}

void fonts_destroy(Fonts *fonts) {
    if (!fonts) return;
    for (int i = 0; fonts->faces && i < fonts->set->nfont; i++) {
        if (fonts->faces[i].font) TTF_CloseFont(fonts->faces[i].font);
    }
    if (fonts->set) FcFontSetDestroy(fonts->set);
    if (fonts->config) FcConfigDestroy(fonts->config);
    if (fonts->opened) TTF_Quit();
    free(fonts->faces);
    free(fonts);
}

static TTF_Font *open_face(Face *face, const FcPattern *pattern, int size) {
    if (!face->font && !face->unusable) {
        FcChar8 *file;
        FcBool outline = FcFalse;
        int index = 0;
        FcPatternGetBool(pattern, FC_OUTLINE, 0, &outline);
        FcPatternGetInteger(pattern, FC_INDEX, 0, &index);
        if (outline && FcPatternGetString(pattern, FC_FILE, 0, &file) == FcResultMatch) {
            face->font = TTF_OpenFontIndex((const char *)file, size, index);
        }
        face->unusable = !face->font;
        if (face->font) TTF_SetFontHinting(face->font, TTF_HINTING_LIGHT);
    }
    if (face->font && face->size != size) TTF_SetFontSize(face->font, size);
    face->size = size;
    return face->font;
}

/* The first font that has the character, or else the first of all, for its "missing" box. */
static TTF_Font *font_for(Fonts *fonts, uint32_t code, int size) {
    for (int any = 0; fonts->faces && any < 2; any++) {
        for (int i = 0; i < fonts->set->nfont; i++) {
            const FcPattern *pattern = fonts->set->fonts[i];
            FcCharSet *characters;
            if (FcPatternGetCharSet(pattern, FC_CHARSET, 0, &characters) != FcResultMatch) continue;
            if (!any && !FcCharSetHasChar(characters, code)) continue;
            TTF_Font *font = open_face(&fonts->faces[i], pattern, size);
            if (font) return font;
        }
    }
    return NULL;
}

const Sprite *fonts_glyph(Fonts *fonts, Batch *batch, uint32_t code, int size) {
    Sprite sprite = {.key = (uint64_t)code << 32 | (uint64_t)size << 8};
    const Sprite *cached = batch_find_sprite(batch, sprite.key);
    if (cached) return cached;
    if (!fonts->opened) open_fonts(fonts);

    TTF_Font *font = font_for(fonts, code, size);
    int left = 0, top = 0, advance = 0;
    SDL_Surface *picture = NULL;
    if (font && TTF_GlyphMetrics32(font, code, &left, NULL, NULL, &top, &advance) == 0) {
        picture = TTF_RenderGlyph32_Blended(font, code, (SDL_Color){255, 255, 255, 255});
    }
    sprite.advance = (float)advance;
    if (picture) {
        /* SDL_ttf starts at the origin and the ascent, unless the glyph reaches beyond them. */
        sprite.left = (float)SDL_min(left, 0);
        sprite.top = (float)-SDL_max(top, TTF_FontAscent(font));
        sprite.place.w = SDL_min(picture->w, SPRITE_LARGEST);
        sprite.place.h = SDL_min(picture->h, SPRITE_LARGEST);
        uint8_t *out = fonts->coverage;
        for (ptrdiff_t y = 0; y < sprite.place.h; y++) {
            const uint32_t *row =
                (const uint32_t *)((const char *)picture->pixels + y * picture->pitch);
            for (int x = 0; x < sprite.place.w; x++) *out++ = (uint8_t)(row[x] >> 24);
        }
        SDL_FreeSurface(picture);
    }
    return batch_add_sprite(batch, sprite, fonts->coverage);
}
