#include "render/text/face.h"

#include "core/bytes.h"
#include "core/hash.h"

#include <SDL_ttf.h>
#include <stdlib.h>
#include <string.h>

/* SDL_ttf measures in whole pixels, so the measures come from the font at this size. */
#define MEASURED_SIZE 2048
#define REMEMBERED 2048

typedef struct Measure {
    uint64_t key; /* A character, or a pair of them; 0 for none. */
    float ems;
} Measure;

struct Face {
    TTF_Font *measured, *drawn;
    int drawn_size;
    bool started;
    uint64_t identity;
    Bytes file; /* Of an asset. SDL_ttf reads it for as long as the font is open. */
    Measure measures[REMEMBERED];
};

void face_close(Face *face) {
    if (!face) return;
    if (face->measured) TTF_CloseFont(face->measured);
    if (face->drawn) TTF_CloseFont(face->drawn);
    if (face->started) TTF_Quit();
    bytes_free(&face->file);
    free(face);
}

static TTF_Font *open_font(const Face *face, const char *path, int index, int hinting) {
    SDL_RWops *source = path ? SDL_RWFromFile(path, "rb")
                             : SDL_RWFromConstMem(face->file.data, (int)face->file.size);
    TTF_Font *font = source ? TTF_OpenFontIndexRW(source, 1, MEASURED_SIZE, index) : NULL;
    if (font) TTF_SetFontHinting(font, hinting);
    return font;
}

/* Takes `file` over. It is used if there is no `path`. */
static Face *open_face(const char *path, int index, Bytes file) {
    Face *face = calloc(1, sizeof *face);
    if (!face) {
        bytes_free(&file);
        return NULL;
    }
    face->file = file;
    face->identity =
        path ? hash_bytes(path, strlen(path)) + (uint64_t)index : hash_bytes(file.data, file.size);
    face->started = TTF_Init() == 0;
    if (face->started) face->measured = open_font(face, path, index, TTF_HINTING_NONE);
    if (face->measured) face->drawn = open_font(face, path, index, TTF_HINTING_LIGHT);
    if (face->drawn) return face;
    face_close(face);
    return NULL;
}

Face *face_open(const char *path, int index) {
    return open_face(path, index, (Bytes){0});
}

/* FreeType opens a font whose last tables are missing, and then draws nothing. */
static bool check_tables(const Bytes *file, Error *error) {
    enum { HEADER = 12, ENTRY = 16 };
    const unsigned char *bytes = (const unsigned char *)file->data;
    if (file->size == 0) return error_set(error, "it is empty");
    uint32_t tag = file->size >= 4 ? big_endian(bytes, 4) : 0;
    bool collection = strncmp(file->data, "ttcf", 4) == 0;
    if (tag != 0x00010000 && !collection && strncmp(file->data, "OTTO", 4) != 0 &&
        strncmp(file->data, "true", 4) != 0) {
        return error_set(error, "it is not a TrueType or OpenType font");
    }
    size_t at = collection && file->size >= HEADER + 4 ? big_endian(bytes + HEADER, 4) : 0;
    bool whole = at + HEADER <= file->size;
    size_t count = whole ? big_endian(bytes + at + 4, 2) : 0;
    for (at += HEADER; whole && count > 0; count--, at += ENTRY) {
        whole =
            at + ENTRY <= file->size &&
            (size_t)big_endian(bytes + at + 8, 4) + big_endian(bytes + at + 12, 4) <= file->size;
    }
    return whole || error_set(error, "it is cut short");
}

static void *decode(Assets *assets, Asset *asset, Error *error) {
    Bytes file;
    if (!asset_read(assets, asset, asset->name, &file, error)) return NULL;
    Error cause;
    if (!check_tables(&file, &cause)) {
        bytes_free(&file);
        error_set(error, "%s: %s", asset->name, cause.message);
        return NULL;
    }
    Face *face = open_face(NULL, 0, file);
    if (!face) error_set(error, "%s: it is damaged (%s)", asset->name, SDL_GetError());
    return face;
}

static void destroy(void *data) {
    face_close(data);
}

const AssetType font_asset = {decode, destroy};

uint64_t face_identity(const Face *face) {
    return face->identity;
}

bool face_has(const Face *face, uint32_t code) {
    return TTF_GlyphIsProvided32(face->measured, code) != 0;
}

static float measure(Face *face, uint32_t before, uint32_t code) {
    uint64_t key = (uint64_t)before << 32 | code;
    Measure *kept = &face->measures[(key * 0x9e3779b97f4a7c15 >> 40) % REMEMBERED];
    if (kept->key == key) return kept->ems;
    int pixels = 0;
    if (before) {
        pixels = TTF_GetFontKerningSizeGlyphs32(face->measured, before, code);
    } else {
        TTF_GlyphMetrics32(face->measured, code, NULL, NULL, NULL, NULL, &pixels);
    }
    *kept = (Measure){key, (float)pixels / MEASURED_SIZE};
    return kept->ems;
}

float face_advance(Face *face, uint32_t code) {
    return measure(face, 0, code);
}

float face_kerning(Face *face, uint32_t before, uint32_t code) {
    return measure(face, before, code);
}

GlyphBox face_render(Face *face, uint32_t code, int size, uint8_t *coverage, int most) {
    if (face->drawn_size != size) TTF_SetFontSize(face->drawn, size);
    face->drawn_size = size;
    int left, top;
    if (TTF_GlyphMetrics32(face->drawn, code, &left, NULL, NULL, &top, NULL) != 0)
        return (GlyphBox){0};
    SDL_Surface *picture =
        TTF_RenderGlyph32_Blended(face->drawn, code, (SDL_Color){255, 255, 255, 255});
    if (!picture) return (GlyphBox){0};
    /* SDL_ttf starts at the origin and the ascent, unless the glyph reaches beyond them. */
    GlyphBox box = {SDL_min(left, 0), -SDL_max(top, TTF_FontAscent(face->drawn)),
                    SDL_min(picture->w, most), SDL_min(picture->h, most)};
    for (ptrdiff_t y = 0; y < box.height; y++) {
        const uint32_t *row =
            (const uint32_t *)((const char *)picture->pixels + y * picture->pitch);
        for (int x = 0; x < box.width; x++) *coverage++ = (uint8_t)(row[x] >> 24);
    }
    SDL_FreeSurface(picture);
    return box;
}
