/* Through fontconfig, which is loaded at run time so that a game starts on a machine without it. */
#include "os/installed_fonts.h"

#include <dlfcn.h>
#include <stdlib.h>

/* The part of <fontconfig/fontconfig.h> that is used, which libfontconfig.so.1 never changes. */
typedef struct FcCharSet FcCharSet;
typedef struct FcConfig FcConfig;
typedef struct FcPattern FcPattern;

typedef struct FcFontSet {
    int count, capacity;
    FcPattern **fonts;
} FcFontSet;

enum { FC_MATCH_PATTERN = 0, FC_RESULT_MATCH = 0 };

#define FONTCONFIG_FUNCTIONS(X)                                                                    \
    X(int, FcCharSetHasChar, const FcCharSet *, uint32_t)                                          \
    X(void, FcConfigDestroy, FcConfig *)                                                           \
    X(int, FcConfigSubstitute, FcConfig *, FcPattern *, int)                                       \
    X(void, FcDefaultSubstitute, FcPattern *)                                                      \
    X(void, FcFontSetDestroy, FcFontSet *)                                                         \
    X(FcFontSet *, FcFontSort, FcConfig *, FcPattern *, int, FcCharSet **, int *)                  \
    X(FcConfig *, FcInitLoadConfigAndFonts, void)                                                  \
    X(FcPattern *, FcNameParse, const char *)                                                      \
    X(void, FcPatternDestroy, FcPattern *)                                                         \
    X(int, FcPatternGetBool, const FcPattern *, const char *, int, int *)                          \
    X(int, FcPatternGetCharSet, const FcPattern *, const char *, int, FcCharSet **)                \
    X(int, FcPatternGetInteger, const FcPattern *, const char *, int, int *)                       \
    X(int, FcPatternGetString, const FcPattern *, const char *, int, char **)

struct InstalledFonts {
#define DECLARE(result, name, ...) result (*(name))(__VA_ARGS__);
    FONTCONFIG_FUNCTIONS(DECLARE)
    FcConfig *config;
    FcFontSet *set;
};

/* The library stays loaded, as it keeps caches of its own for the whole process. */
static bool load_fontconfig(InstalledFonts *fonts) {
    void *library = dlopen("libfontconfig.so.1", RTLD_NOW);
    if (!library) return false;
#define LOAD(result, name, ...)                                                                    \
    *(void **)&fonts->name = dlsym(library, #name);                                                \
    if (!fonts->name) return false;
    FONTCONFIG_FUNCTIONS(LOAD)
    return true;
}

static void sort_fonts(InstalledFonts *fonts) {
    fonts->config = fonts->FcInitLoadConfigAndFonts();
    FcPattern *pattern = fonts->config ? fonts->FcNameParse("sans-serif:scalable=true") : NULL;
    if (!pattern) return;
    int result;
    fonts->FcConfigSubstitute(fonts->config, pattern, FC_MATCH_PATTERN);
    fonts->FcDefaultSubstitute(pattern);
    fonts->set = fonts->FcFontSort(fonts->config, pattern, true, NULL, &result);
    fonts->FcPatternDestroy(pattern);
}

InstalledFonts *installed_fonts_open(int *count) {
    InstalledFonts *fonts = calloc(1, sizeof *fonts);
    if (fonts && load_fontconfig(fonts)) sort_fonts(fonts);
    *count = fonts && fonts->set ? fonts->set->count : 0;
    if (*count > 0) return fonts;
    installed_fonts_close(fonts);
    return NULL;
}

void installed_fonts_close(InstalledFonts *fonts) {
    if (!fonts) return;
    if (fonts->set) fonts->FcFontSetDestroy(fonts->set);
    if (fonts->config) fonts->FcConfigDestroy(fonts->config);
    free(fonts);
}

static bool is(const InstalledFonts *fonts, const FcPattern *font, const char *property) {
    int value = false;
    fonts->FcPatternGetBool(font, property, 0, &value);
    return value;
}

bool installed_font_has(InstalledFonts *fonts, int font, uint32_t code) {
    const FcPattern *pattern = fonts->set->fonts[font];
    FcCharSet *characters;
    return fonts->FcPatternGetCharSet(pattern, "charset", 0, &characters) == FC_RESULT_MATCH &&
           fonts->FcCharSetHasChar(characters, code) &&
           (is(fonts, pattern, "color") || is(fonts, pattern, "outline"));
}

bool installed_font_locate(InstalledFonts *fonts, int font, char path[static PATH_SIZE],
                           int *index) {
    const FcPattern *pattern = fonts->set->fonts[font];
    char *file;
    *index = 0;
    fonts->FcPatternGetInteger(pattern, "index", 0, index);
    return fonts->FcPatternGetString(pattern, "file", 0, &file) == FC_RESULT_MATCH &&
           snprintf(path, PATH_SIZE, "%s", file) < PATH_SIZE;
}
