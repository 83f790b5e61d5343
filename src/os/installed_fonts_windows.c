/* Through DirectWrite. Each family stands for its regular font. */
#include "os/installed_fonts.h"

#include "os/wide.h"

#include <stdlib.h>

/* This has the interfaces' identifiers defined here, as no library of MinGW's has them. */
#include <initguid.h>

#define COBJMACROS
#include <dwrite.h>

/* What Windows itself falls back on. The other families follow these, in the system's order. */
static const wchar_t *const PREFERRED[] = {L"Segoe UI",      L"Segoe UI Symbol", L"Microsoft YaHei",
                                           L"Yu Gothic",     L"Malgun Gothic",   L"Nirmala UI",
                                           L"Leelawadee UI", L"Segoe UI Emoji"};
enum { PREFERRED_COUNT = sizeof PREFERRED / sizeof *PREFERRED };

struct InstalledFonts {
    int count;
    IDWriteFont *fonts[];
};

static void add_family(InstalledFonts *fonts, IDWriteFontCollection *collection, UINT32 index) {
    IDWriteFontFamily *family;
    if (FAILED(IDWriteFontCollection_GetFontFamily(collection, index, &family))) return;
    fonts->count += SUCCEEDED(IDWriteFontFamily_GetFirstMatchingFont(
        family, DWRITE_FONT_WEIGHT_NORMAL, DWRITE_FONT_STRETCH_NORMAL, DWRITE_FONT_STYLE_NORMAL,
        &fonts->fonts[fonts->count]));
    IDWriteFontFamily_Release(family);
}

static InstalledFonts *list_families(IDWriteFontCollection *collection) {
    UINT32 families = IDWriteFontCollection_GetFontFamilyCount(collection);
    InstalledFonts *fonts =
        calloc(1, sizeof *fonts + (families + PREFERRED_COUNT) * sizeof(IDWriteFont *));
    if (!fonts) return NULL;
    for (int i = 0; i < PREFERRED_COUNT; i++) {
        UINT32 index;
        BOOL exists = FALSE;
        IDWriteFontCollection_FindFamilyName(collection, PREFERRED[i], &index, &exists);
        if (exists) add_family(fonts, collection, index);
    }
    for (UINT32 index = 0; index < families; index++) add_family(fonts, collection, index);
    return fonts;
}

InstalledFonts *installed_fonts_open(int *count) {
    *count = 0;
    IDWriteFactory *factory;
    if (FAILED(DWriteCreateFactory(DWRITE_FACTORY_TYPE_SHARED, &IID_IDWriteFactory,
                                   (IUnknown **)&factory))) {
        return NULL;
    }
    InstalledFonts *fonts = NULL;
    IDWriteFontCollection *collection;
    if (SUCCEEDED(IDWriteFactory_GetSystemFontCollection(factory, &collection, FALSE))) {
        fonts = list_families(collection);
        IDWriteFontCollection_Release(collection);
    }
    IDWriteFactory_Release(factory);
    if (fonts) *count = fonts->count;
    if (*count > 0) return fonts;
    free(fonts);
    return NULL;
}

void installed_fonts_close(InstalledFonts *fonts) {
    for (int i = 0; fonts && i < fonts->count; i++) IDWriteFont_Release(fonts->fonts[i]);
    free(fonts);
}

bool installed_font_has(InstalledFonts *fonts, int font, uint32_t code) {
    BOOL has = FALSE;
    IDWriteFont_HasCharacter(fonts->fonts[font], code, &has);
    return has;
}

static bool find_path(IDWriteFontFile *file, char path[static PATH_SIZE]) {
    IDWriteFontFileLoader *loader;
    if (FAILED(IDWriteFontFile_GetLoader(file, &loader))) return false;
    IDWriteLocalFontFileLoader *local;
    bool found = SUCCEEDED(IDWriteFontFileLoader_QueryInterface(
        loader, &IID_IDWriteLocalFontFileLoader, (void **)&local));
    IDWriteFontFileLoader_Release(loader);
    if (!found) return false;
    const void *key;
    UINT32 size;
    wchar_t wide[PATH_SIZE];
    found = SUCCEEDED(IDWriteFontFile_GetReferenceKey(file, &key, &size)) &&
            SUCCEEDED(
                IDWriteLocalFontFileLoader_GetFilePathFromKey(local, key, size, wide, PATH_SIZE)) &&
            wide_to_path(wide, path);
    IDWriteLocalFontFileLoader_Release(local);
    return found;
}

bool installed_font_locate(InstalledFonts *fonts, int font, char path[static PATH_SIZE],
                           int *index) {
    IDWriteFontFace *face;
    if (FAILED(IDWriteFont_CreateFontFace(fonts->fonts[font], &face))) return false;
    *index = (int)IDWriteFontFace_GetIndex(face);
    IDWriteFontFile *file = NULL;
    UINT32 files = 1;
    bool found = SUCCEEDED(IDWriteFontFace_GetFiles(face, &files, &file)) && find_path(file, path);
    if (file) IDWriteFontFile_Release(file);
    IDWriteFontFace_Release(face);
    return found;
}
