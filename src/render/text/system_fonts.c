#include "render/text/system_fonts.h"

#include "render/text/freetype.h"

#include <fontconfig/fontconfig.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Candidate {
    FcCharSet *characters; /* NULL if the font is of no use. */
    bool colored;
    Face *face;
} Candidate;

struct SystemFonts {
    FcConfig *config;
    FcFontSet *set;
    Candidate *candidates; /* One for each font of `set`. */
    int count;
};

SystemFonts *system_fonts_open(void) {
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
        FcBool outline = FcFalse, colored = FcFalse;
        const FcPattern *font = system->set->fonts[i];
        FcPatternGetBool(font, FC_OUTLINE, 0, &outline);
        FcPatternGetBool(font, FC_COLOR, 0, &colored);
        system->candidates[i].colored = colored;
        if (outline || colored)
            FcPatternGetCharSet(font, FC_CHARSET, 0, &system->candidates[i].characters);
    }
    return system;
}

void system_fonts_close(SystemFonts *system) {
    if (!system) return;
    for (int i = 0; i < system->count; i++) face_close(system->candidates[i].face);
    if (system->set) FcFontSetDestroy(system->set);
    if (system->config) FcConfigDestroy(system->config);
    free(system->candidates);
    free(system);
}

static Face *open_candidate(const SystemFonts *system, int position) {
    Candidate *candidate = &system->candidates[position];
    if (candidate->face) return candidate->face;
    FcChar8 *file;
    int index = 0;
    FcPatternGetInteger(system->set->fonts[position], FC_INDEX, 0, &index);
    if (FcPatternGetString(system->set->fonts[position], FC_FILE, 0, &file) == FcResultMatch)
        candidate->face = freetype_open_path((const char *)file, index);
    if (!candidate->face) candidate->characters = NULL;
    return candidate->face;
}

Face *system_fonts_find(SystemFonts *system, uint32_t code, bool emoji) {
    for (int i = 0; system && i < system->count; i++) {
        if (emoji && !system->candidates[i].colored) continue;
        const FcCharSet *characters = system->candidates[i].characters;
        if (!characters || (code && !FcCharSetHasChar(characters, code))) continue;
        Face *face = open_candidate(system, i);
        if (face) return face;
    }
    return NULL;
}
