#include "render/text/freetype.h"

#include "core/bytes.h"
#include "core/hash.h"
#include "os/file.h"

#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_ADVANCES_H
#include FT_BITMAP_H
#include FT_FONT_FORMATS_H
#include FT_TRUETYPE_TABLES_H
#include <hb-ft.h>
#include <math.h>

/* Where a font's file is kept, if the face owns it: in one of these two. */
typedef struct Storage {
    Bytes bytes;
    MappedFile mapped;
} Storage;

typedef struct FreeTypeFace {
    Face face;
    FT_Library library;
    FT_Face font;
    int size;        /* The one to which `font` is set. */
    Storage storage; /* FreeType reads it for as long as the font is open. */
} FreeTypeFace;

static uint32_t find_glyph(Face *face, uint32_t code) {
    return FT_Get_Char_Index(((FreeTypeFace *)face)->font, code);
}

static int strike_size(FT_Face font, int index) {
    int size = (int)((font->available_sizes[index].y_ppem + 32) / 64);
    return size > 0 ? size : 1;
}

/* Pixels stay even only at whole multiples, so the largest strike that divides the size is best.
 * Failing that it is the nearest, or for emoji the largest. */
static int choose_strike(const Face *face, float size) {
    FT_Face font = ((const FreeTypeFace *)face)->font;
    if (FT_IS_SCALABLE(font)) return 0;
    int best = strike_size(font, 0), best_divisor = 0;
    for (int i = 0; i < font->num_fixed_sizes; i++) {
        int strike = strike_size(font, i);
        bool nearer = fabsf((float)strike - size) < fabsf((float)best - size);
        if (face->emoji ? strike > best : nearer) best = strike;
        if (fmodf(size, (float)strike) == 0 && strike > best_divisor) best_divisor = strike;
    }
    return best_divisor && !face->emoji ? best_divisor : best;
}

static bool set_size(FreeTypeFace *face, int size) {
    if (face->size == size) return true;
    FT_Face font = face->font;
    int index = 0;
    while (index < font->num_fixed_sizes && strike_size(font, index) != size) index++;
    FT_Error failed = FT_IS_SCALABLE(font) ? FT_Set_Pixel_Sizes(font, 0, (FT_UInt)size)
                                           : FT_Select_Size(font, index);
    face->size = failed ? 0 : size;
    return !failed;
}

static int advance(Face *face, uint32_t glyph, int strike) {
    FreeTypeFace *own = (FreeTypeFace *)face;
    if (strike) {
        bool loaded = set_size(own, strike) && !FT_Load_Glyph(own->font, glyph, FT_LOAD_DEFAULT);
        return loaded ? (int)(own->font->glyph->advance.x / 64) : 0;
    }
    FT_Fixed units = 0;
    FT_Get_Advance(own->font, glyph, FT_LOAD_NO_SCALE, &units);
    return (int)units;
}

static Color from_premultiplied_bgra(const uint8_t *bgra) {
    int alpha = bgra[3];
    if (alpha == 0) return (Color){255, 255, 255, 0};
    uint8_t straight[3];
    for (int i = 0; i < 3; i++) straight[i] = bgra[i] < alpha ? bgra[i] * 255 / alpha : 255;
    return (Color){straight[2], straight[1], straight[0], bgra[3]};
}

static GlyphImage render(Face *face, uint32_t glyph, int size) {
    FreeTypeFace *own = (FreeTypeFace *)face;
    /* Light hinting sharpens a glyph only vertically, so it keeps the width that was laid out. */
    FT_Int32 flags = FT_LOAD_RENDER | FT_LOAD_TARGET_LIGHT | (face->emoji ? FT_LOAD_COLOR : 0);
    if (!set_size(own, size) || FT_Load_Glyph(own->font, glyph, flags)) return (GlyphImage){0};
    FT_GlyphSlot slot = own->font->glyph;
    FT_Bitmap bytes; /* One for each pixel, however few bits the font stores. */
    FT_Bitmap_Init(&bytes);
    bool colored = slot->bitmap.pixel_mode == FT_PIXEL_MODE_BGRA;
    if (!colored && FT_Bitmap_Convert(own->library, &slot->bitmap, &bytes, 1))
        return (GlyphImage){0};
    const FT_Bitmap *from = colored ? &slot->bitmap : &bytes;
    GlyphImage image =
        glyph_image_create(slot->bitmap_left, -slot->bitmap_top, (int)from->width, (int)from->rows);
    for (ptrdiff_t y = 0; y < image.height; y++) {
        const uint8_t *row = from->buffer + y * from->pitch;
        Color *to = image.pixels + y * image.width;
        for (ptrdiff_t x = 0; x < image.width; x++) {
            if (colored) {
                to[x] = from_premultiplied_bgra(row + 4 * x);
            } else {
                to[x].a = (uint8_t)(row[x] * 255 / (from->num_grays - 1));
            }
        }
    }
    image.keeps_colors = colored;
    FT_Bitmap_Done(own->library, &bytes);
    return image;
}

static void free_storage(Storage *storage) {
    bytes_free(&storage->bytes);
    file_unmap(&storage->mapped);
}

static void destroy(Face *face) {
    FreeTypeFace *own = (FreeTypeFace *)face;
    if (own->library) FT_Done_FreeType(own->library);
    free_storage(&own->storage);
    free(own);
}

static const FaceType freetype_type = {find_glyph, choose_strike, advance, NULL, render, destroy};

static void read_name(FaceName *name, FT_Face font) {
    snprintf(name->family, sizeof name->family, "%s", font->family_name ? font->family_name : "");
    snprintf(name->style, sizeof name->style, "%s", font->style_name ? font->style_name : "");
    const TT_OS2 *table = FT_Get_Sfnt_Table(font, FT_SFNT_OS2);
    bool bold = font->style_flags & FT_STYLE_FLAG_BOLD;
    name->weight = bold ? WEIGHT_BOLD : table ? table->usWeightClass : WEIGHT_REGULAR;
    name->italic = font->style_flags & FT_STYLE_FLAG_ITALIC;
}

static void describe(Face *face, FT_Face font) {
    read_name(&face->name, font);
    face->emoji = FT_HAS_COLOR(font);
    face->pixelated = !FT_IS_SCALABLE(font) && !face->emoji;
    face->natural_size =
        face->pixelated ? (float)choose_strike(face, DEFAULT_TEXT_SIZE) : DEFAULT_TEXT_SIZE;
    /* A bitmap font is measured by its strikes, whose advances are whole pixels. */
    if (face->pixelated) return;
    if (!FT_IS_SFNT(font)) {
        face->units_per_em = font->units_per_EM;
        return;
    }
    hb_face_t *tables = hb_ft_face_create(font, NULL);
    hb_face_set_upem(tables, 0); /* FreeType has none for emoji bitmaps; HarfBuzz will read it. */
    face->shaper = hb_font_create(tables);
    face->units_per_em = (int)hb_face_get_upem(tables);
    hb_face_destroy(tables);
}

/* The players have no Brotli or bzip2, and only the modules in players/libraries/freetype2.cmake.
 */
static bool is_unportable(FT_Face font, const char *file) {
    const char *format = FT_Get_Font_Format(font);
    return strncmp(file, "wOF2", 4) == 0 || strncmp(file, "BZh", 3) == 0 ||
           (format && (strstr(format, "Type ") || strcmp(format, "PFR") == 0));
}

/* Opens a font of the file in `data`, and takes `storage` over. */
static Face *open_face(const void *data, size_t size, int index, Storage storage,
                       FT_Error *failure) {
    FreeTypeFace *own = calloc(1, sizeof *own);
    if (!own) {
        free_storage(&storage);
        *failure = FT_Err_Out_Of_Memory;
        return NULL;
    }
    own->storage = storage;
    own->face.type = &freetype_type;
    *failure = FT_Init_FreeType(&own->library);
    if (!*failure)
        *failure = FT_New_Memory_Face(own->library, data, (FT_Long)size, index, &own->font);
    if (!*failure && !FT_IS_SCALABLE(own->font) && own->font->num_fixed_sizes == 0)
        *failure = FT_Err_Invalid_File_Format;
    if (*failure) {
        destroy(&own->face);
        return NULL;
    }
    /* An old bitmap font may have no Unicode map. Its own is right at least for ASCII. */
    if (!own->font->charmap && own->font->num_charmaps > 0)
        FT_Set_Charmap(own->font, own->font->charmaps[0]);
    describe(&own->face, own->font);
    own->face.unportable = is_unportable(own->font, data);
    return &own->face;
}

Face *freetype_open_path(const char *path, int index) {
    FT_Error ignored;
    MappedFile file;
    if (!file_map(path, &file)) return NULL;
    Face *face = open_face(file.data, file.size, index, (Storage){.mapped = file}, &ignored);
    if (face) face->identity = hash_bytes(path, strlen(path)) + (uint64_t)index;
    return face;
}

Face *freetype_open_constant(const void *data, size_t size) {
    FT_Error ignored;
    Face *face = open_face(data, size, 0, (Storage){0}, &ignored);
    if (face) face->identity = hash_bytes(data, size);
    return face;
}

static bool is_sfnt(const Bytes *file) {
    static const char tags[][4] = {{0, 1, 0, 0}, "OTTO", "true", "ttcf"};
    for (int i = 0; i < 4 && file->size >= 4; i++) {
        if (memcmp(file->data, tags[i], 4) == 0) return true;
    }
    return false;
}

/* FreeType opens a font whose last tables are missing, and then draws nothing. */
static bool has_all_tables(const Bytes *file) {
    enum { HEADER = 12, ENTRY = 16 };
    const unsigned char *bytes = (const unsigned char *)file->data;
    bool collection = memcmp(bytes, "ttcf", 4) == 0;
    uint64_t at = collection && file->size >= HEADER + 4 ? big_endian(bytes + HEADER, 4) : 0;
    bool whole = at + HEADER <= file->size;
    size_t count = whole ? big_endian(bytes + at + 4, 2) : 0;
    for (at += HEADER; whole && count > 0; count--, at += ENTRY) {
        whole =
            at + ENTRY <= file->size &&
            (uint64_t)big_endian(bytes + at + 8, 4) + big_endian(bytes + at + 12, 4) <= file->size;
    }
    return whole;
}

Face *freetype_open_bytes(Bytes file, Error *error) {
    bool sfnt = is_sfnt(&file);
    if (file.size == 0 || (sfnt && !has_all_tables(&file))) {
        error_set(error, file.size ? "it is cut short" : "it is empty");
        bytes_free(&file);
        return NULL;
    }
    FT_Error failure;
    Face *face = open_face(file.data, file.size, 0, (Storage){.bytes = file}, &failure);
    if (face) face->identity = hash_bytes(file.data, file.size);
    if (failure == FT_Err_Out_Of_Memory) {
        error_set(error, "out of memory");
    } else if (failure == FT_Err_Unknown_File_Format && !sfnt) {
        error_set(error, "it is not a TrueType or OpenType font, nor WOFF, BDF, PCF or BMFont");
    } else if (failure) {
        error_set(error, "it is damaged (FreeType's error 0x%02x)", (unsigned)failure);
    }
    return face;
}
