#include "render/text/fonts.h"

#include <fontconfig/fontconfig.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Candidate {
    FcCharSet *characters; /* NULL if the font is of no use. */
    Face *face;
} Candidate;

typedef struct SystemFonts {
    FcConfig *config;
    FcFontSet *set;
    Candidate *candidates; /* One for each font of `set`. */
    int count;
} SystemFonts;

static SystemFonts *list_system_fonts(void) {
    SystemFonts *system = calloc(1, sizeof *system);
    if (!system) return NULL;
    system->config = FcInitLoadConfigAndFonts();
    FcPattern *pattern = FcNameParse((const FcChar8 *)"sans-serif:scalable=true");
    if (system->config && pattern) {
        FcResult result;
        FcConfigSubstitute(system->config, pattern, FcMatchPattern);
        FcDefaultSubstitute(pattern);
        system->set = FcFontSort(system->config, pattern, FcTrue, NULL, &result);
    }
    if (pattern) FcPatternDestroy(pattern);
    if (system->set && system->set->nfont)
        system->candidates = calloc((size_t)system->set->nfont, sizeof(Candidate));
    if (!system->candidates) {
        fputs("runtime: no font is installed, so some text cannot be shown\n", stderr);
        return system;
    }
    system->count = system->set->nfont;
    for (int i = 0; i < system->count; i++) {
        FcBool outline = FcFalse;
        const FcPattern *font = system->set->fonts[i];
        FcPatternGetBool(font, FC_OUTLINE, 0, &outline);
        if (outline) FcPatternGetCharSet(font, FC_CHARSET, 0, &system->candidates[i].characters);
    }
    return system;
}

void fonts_close(Fonts *fonts) {
    SystemFonts *system = fonts->system;
    if (!system) return;
    for (int i = 0; i < system->count; i++) face_close(system->candidates[i].face);
    if (system->set) FcFontSetDestroy(system->set);
    if (system->config) FcConfigDestroy(system->config);
    free(system->candidates);
    free(system);
    fonts->system = NULL;
}

static Face *open_candidate(const SystemFonts *system, int position) {
    Candidate *candidate = &system->candidates[position];
    if (candidate->face) return candidate->face;
    FcChar8 *file;
    int index = 0;
    FcPatternGetInteger(system->set->fonts[position], FC_INDEX, 0, &index);
    if (FcPatternGetString(system->set->fonts[position], FC_FILE, 0, &file) == FcResultMatch)
        candidate->face = face_open((const char *)file, index);
    if (!candidate->face) candidate->characters = NULL;
    return candidate->face;
}

/* With a `code` of 0, the first of all. */
static Face *first_with(const SystemFonts *system, uint32_t code) {
    for (int i = 0; system && i < system->count; i++) {
        const FcCharSet *characters = system->candidates[i].characters;
        if (!characters || (code && !FcCharSetHasChar(characters, code))) continue;
        Face *face = open_candidate(system, i);
        if (face) return face;
    }
    return NULL;
}

Face *fonts_choose(Fonts *fonts, AssetId font, uint32_t code) {
    Face *own = font ? assets_at(fonts->assets, font)->data : NULL;
    if (own && face_has(own, code)) return own;
    if (!fonts->system) fonts->system = list_system_fonts();
    Face *face = first_with(fonts->system, code);
    return face ? face : own ? own : first_with(fonts->system, 0);
}
