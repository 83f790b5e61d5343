/* A glyph's number is its position among the sorted characters, counted from 1. */
#include "render/text/bmfont.h"

#include "render/image_codec.h"
#include "render/text/bmfont_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct BmFont {
    Face face;
    BmFontFile file;
    Bitmap pages[BMFONT_MOST_PAGES];
} BmFont;

static int compare(int32_t a, int32_t b) {
    return (a > b) - (a < b);
}

static int by_code(const void *a, const void *b) {
    return compare(((const BmChar *)a)->code, ((const BmChar *)b)->code);
}

static int by_pair(const void *a, const void *b) {
    const BmKerning *one = a, *other = b;
    int first = compare(one->first, other->first);
    return first ? first : compare(one->second, other->second);
}

static int by_code_and_order(const void *a, const void *b) {
    int code = by_code(a, b);
    return code ? code : compare(((const BmChar *)a)->order, ((const BmChar *)b)->order);
}

static int by_pair_and_order(const void *a, const void *b) {
    int pair = by_pair(a, b);
    return pair ? pair : compare(((const BmKerning *)a)->order, ((const BmKerning *)b)->order);
}

/* Of sorted items that `comparison` finds equal, keeps only the last, since bsearch might find any
 * of them. Returns how many are left. */
static size_t drop_repeats(void *list, size_t count, size_t size,
                           int (*comparison)(const void *, const void *)) {
    char *items = list;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (i + 1 == count || comparison(items + i * size, items + (i + 1) * size) != 0)
            memmove(items + kept++ * size, items + i * size, size);
    }
    return kept;
}

static void sort_for_searching(BmFontFile *file) {
    qsort(file->chars, file->char_count, sizeof(BmChar), by_code_and_order);
    file->char_count = drop_repeats(file->chars, file->char_count, sizeof(BmChar), by_code);
    if (!file->kernings) return;
    qsort(file->kernings, file->kerning_count, sizeof(BmKerning), by_pair_and_order);
    file->kerning_count =
        drop_repeats(file->kernings, file->kerning_count, sizeof(BmKerning), by_pair);
}

static uint32_t find_glyph(Face *face, uint32_t code) {
    const BmFontFile *file = &((BmFont *)face)->file;
    BmChar key = {.code = (int32_t)code};
    const BmChar *found = bsearch(&key, file->chars, file->char_count, sizeof key, by_code);
    return found ? (uint32_t)(found - file->chars) + 1 : 0;
}

/* Glyph 0 stands for a character that no font has. A description may give it as -1. */
static const BmChar *char_of(const Face *face, uint32_t glyph) {
    static const BmChar nothing = {0};
    const BmFontFile *file = &((const BmFont *)face)->file;
    if (glyph == 0 || glyph > file->char_count)
        return file->chars[0].code == -1 ? file->chars : &nothing;
    return &file->chars[glyph - 1];
}

static int choose_strike(const Face *face, float size) {
    (void)size;
    return ((const BmFont *)face)->file.size;
}

static int advance(Face *face, uint32_t glyph, int strike) {
    (void)strike;
    return char_of(face, glyph)->advance;
}

static int kerning(Face *face, uint32_t left, uint32_t right) {
    const BmFontFile *file = &((BmFont *)face)->file;
    if (file->kerning_count == 0) return 0;
    BmKerning key = {.first = char_of(face, left)->code, .second = char_of(face, right)->code};
    const BmKerning *found =
        bsearch(&key, file->kernings, file->kerning_count, sizeof key, by_pair);
    return found ? found->amount : 0;
}

static Color unpack(Color pixel, int channel) {
    if (channel != 1 && channel != 2 && channel != 4 && channel != 8) return pixel;
    uint8_t alpha = channel == 1 ? pixel.b : channel == 2 ? pixel.g : pixel.r;
    return (Color){255, 255, 255, channel == 8 ? pixel.a : alpha};
}

static GlyphImage render(Face *face, uint32_t glyph, int size) {
    (void)size;
    const BmFont *font = (BmFont *)face;
    const BmChar *from = char_of(face, glyph);
    const Bitmap *page = &font->pages[from->page];
    GlyphImage image = glyph_image_create(from->x_offset, from->y_offset - font->file.base,
                                          from->width, from->height);
    for (ptrdiff_t y = 0; y < image.height; y++) {
        const Color *row = page->pixels + (from->y + y) * page->width + from->x;
        for (int x = 0; x < image.width; x++) {
            Color pixel = font->file.packed ? unpack(row[x], from->channel) : row[x];
            if (pixel.a) image.pixels[y * image.width + x] = pixel;
        }
    }
    return image;
}

static void destroy(Face *face) {
    BmFont *font = (BmFont *)face;
    for (int i = 0; i < BMFONT_MOST_PAGES; i++) free(font->pages[i].pixels);
    bmfont_file_free(&font->file);
    free(font);
}

static const FaceType bmfont_type = {find_glyph, choose_strike, advance, kerning, render, destroy};

/* By default BMFont saves white glyphs on black, with no alpha. */
static void make_black_transparent(Bitmap *page) {
    for (size_t i = 0; i < bitmap_area(page); i++) {
        Color pixel = page->pixels[i];
        if (pixel.a != 255 || pixel.r != pixel.g || pixel.r != pixel.b) return;
    }
    for (size_t i = 0; i < bitmap_area(page); i++)
        page->pixels[i] = (Color){255, 255, 255, page->pixels[i].r};
}

static bool has_soft_edges(const Bitmap *page) {
    for (size_t i = 0; i < bitmap_area(page); i++) {
        if (page->pixels[i].a % 255) return true;
    }
    return false;
}

static bool load_page(Assets *assets, Asset *asset, BmFont *font, int number, Error *error) {
    const char *slash = strrchr(asset->name, '/');
    char name[PATH_SIZE];
    snprintf(name, sizeof name, "%.*s%s", slash ? (int)(slash + 1 - asset->name) : 0, asset->name,
             font->file.pages[number]);
    for (char *at = name; (at = strchr(at, '\\'));) *at = '/'; /* It was made on Windows. */
    Bytes file;
    Error cause;
    if (!asset_read(assets, asset, name, &file, &cause))
        return error_set(error, "%s: its page %s", asset->name, cause.message);
    Bitmap *page = &font->pages[number];
    bool decoded = image_decode(&file, name, page, &cause);
    bytes_free(&file);
    if (!decoded) return error_set(error, "%s: its page %s: %s", asset->name, name, cause.message);
    if (!font->file.packed) make_black_transparent(page);
    if (has_soft_edges(page)) font->face.pixelated = false;
    return true;
}

static bool check_chars(const BmFont *font, const char *name, Error *error) {
    for (size_t i = 0; i < font->file.char_count; i++) {
        const BmChar *each = &font->file.chars[i];
        const Bitmap *page = &font->pages[each->page];
        if (each->width <= 0 || each->height <= 0) continue;
        if (!page->pixels) {
            return error_set(error, "%s: character %d is on page %d, which has no file", name,
                             (int)each->code, each->page);
        }
        if (each->x < 0 || each->y < 0 || each->x + each->width > page->width ||
            each->y + each->height > page->height) {
            return error_set(error, "%s: character %d lies outside %s, which is %d by %d pixels",
                             name, (int)each->code, font->file.pages[each->page], page->width,
                             page->height);
        }
    }
    return true;
}

Face *bmfont_open(Assets *assets, Asset *asset, Bytes *file, Error *error) {
    BmFont *font = calloc(1, sizeof *font);
    Error cause = {"out of memory"};
    if (font) font->face = (Face){&bmfont_type, .pixelated = true};
    bool good = font && bmfont_file_read(file, &font->file, &cause);
    if (!good) error_set(error, "%s: %s", asset->name, cause.message);
    for (int i = 0; good && i < BMFONT_MOST_PAGES; i++)
        good = !font->file.pages[i] || load_page(assets, asset, font, i, error);
    if (!good || !check_chars(font, asset->name, error)) {
        if (font) destroy(&font->face);
        return NULL;
    }
    BmFontFile *read = &font->file;
    sort_for_searching(read);
    snprintf(font->face.name.family, sizeof font->face.name.family, "%s", read->face);
    font->face.name.weight = WEIGHT_REGULAR;
    font->face.natural_size = (float)read->size;
    for (size_t i = 0; i < asset->file_count; i++)
        font->face.identity = font->face.identity * 31 + asset->files[i].hash;
    return &font->face;
}
