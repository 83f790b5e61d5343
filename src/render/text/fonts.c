#include "render/text/fonts.h"

#include "render/text/bmfont.h"
#include "render/text/built_in_font.h"
#include "render/text/freetype.h"
#include "render/text/system_fonts.h"

#include <hb.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { ZERO_WIDTH_JOINER = 0x200d, AS_TEXT = 0xfe0e, AS_EMOJI = 0xfe0f };

static bool is_bmfont(const char *name, const Bytes *file) {
    const char *dot = strrchr(name, '.');
    return strncmp(file->data, "BMF", 3) == 0 || strncmp(file->data, "info ", 5) == 0 ||
           (dot && (!strcmp(dot, ".fnt") || !strcmp(dot, ".FNT") || !strcmp(dot, ".xml")));
}

static void *decode(Assets *assets, Asset *asset, Error *error) {
    Bytes file;
    if (!asset_read(assets, asset, asset->name, &file, error)) return NULL;
    if (is_bmfont(asset->name, &file)) {
        Face *face = bmfont_open(assets, asset, &file, error);
        bytes_free(&file);
        return face;
    }
    Error cause;
    Face *face = freetype_open_bytes(file, &cause);
    if (!face) error_set(error, "%s: %s", asset->name, cause.message);
    return face;
}

static void destroy(void *face) {
    face_close(face);
}

const AssetType font_asset = {decode, destroy};

void fonts_close(Fonts *fonts) {
    paragraph_cache_clear(&fonts->paragraphs);
    system_fonts_close(fonts->system);
    fonts->system = NULL;
    face_close(fonts->built_in);
    fonts->built_in = NULL;
}

static Face *built_in(Fonts *fonts) {
    if (!fonts->built_in)
        fonts->built_in = freetype_open_constant(BUILT_IN_FONT, BUILT_IN_FONT_SIZE);
    return fonts->built_in;
}

/* Some systems list a weight such as "Roboto Light" as a family of its own. */
static bool is_called(const FaceName *name, const char *family) {
    char whole[sizeof name->family + sizeof name->style];
    snprintf(whole, sizeof whole, "%s %s", name->family, name->style);
    return text_equal_ignoring_case(name->family, family) ||
           text_equal_ignoring_case(whole, family);
}

AssetId fonts_find_family(const Fonts *fonts, const char *family, bool bold, bool italic) {
    enum { WRONG_SLANT = 1000 };
    AssetId best = 0;
    int least = INT_MAX;
    for (AssetId id = 1; *family && id <= fonts->assets->count; id++) {
        const Asset *asset = assets_at(fonts->assets, id);
        const Face *face = asset->type == &font_asset ? asset->data : NULL;
        if (!face || !is_called(&face->name, family)) continue;
        int distance = abs(face->name.weight - (bold ? WEIGHT_BOLD : WEIGHT_REGULAR)) +
                       (face->name.italic == italic ? 0 : WRONG_SLANT);
        if (distance >= least) continue;
        best = id;
        least = distance;
    }
    return best;
}

static Face *find_installed(Fonts *fonts, uint32_t code, bool emoji) {
    if (!fonts->system) fonts->system = system_fonts_open();
    return system_fonts_find(fonts->system, code, emoji);
}

/* Unicode's Emoji_Presentation: symbols that are pictures unless they ask to be text. From U+1F1E6
 * on that is nearly all of them. */
static bool is_emoji_by_default(uint32_t code) {
    static const uint32_t ranges[][2] = {
        {0x231a, 0x231b},   {0x23e9, 0x23ec},  {0x23f0, 0x23f0},   {0x23f3, 0x23f3},
        {0x25fd, 0x25fe},   {0x2614, 0x2615},  {0x2648, 0x2653},   {0x267f, 0x267f},
        {0x2693, 0x2693},   {0x26a1, 0x26a1},  {0x26aa, 0x26ab},   {0x26bd, 0x26be},
        {0x26c4, 0x26c5},   {0x26ce, 0x26ce},  {0x26d4, 0x26d4},   {0x26ea, 0x26ea},
        {0x26f2, 0x26f3},   {0x26f5, 0x26f5},  {0x26fa, 0x26fa},   {0x26fd, 0x26fd},
        {0x2705, 0x2705},   {0x270a, 0x270b},  {0x2728, 0x2728},   {0x274c, 0x274e},
        {0x2753, 0x2757},   {0x2795, 0x2797},  {0x27b0, 0x27b0},   {0x27bf, 0x27bf},
        {0x2b1b, 0x2b1c},   {0x2b50, 0x2b55},  {0x1f004, 0x1f004}, {0x1f0cf, 0x1f0cf},
        {0x1f18e, 0x1f19a}, {0x1f1e6, 0x1faff}};
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges && code >= ranges[i][0]; i++) {
        if (code <= ranges[i][1]) return true;
    }
    return false;
}

static bool is_skin_tone(uint32_t code) {
    return code >= 0x1f3fb && code <= 0x1f3ff;
}

/* Whether this character turns the one before it into an emoji. */
static bool asks_for_emoji(uint32_t code) {
    return code == AS_EMOJI || is_skin_tone(code);
}

static hb_unicode_general_category_t category_of(uint32_t code) {
    return hb_unicode_general_category(hb_unicode_funcs_get_default(), code);
}

/* Joiners, direction marks, variation selectors and the like, which need no glyph. The formatting
 * characters of Arabic, from U+0600 to U+08FF, are mostly visible signs. */
static bool is_invisible(uint32_t code) {
    if (code < 0x2000) return code == 0xad || code == 0x61c;
    return (code >= 0xfe00 && code <= AS_EMOJI) || (code >= 0xe0100 && code <= 0xe01ef) ||
           category_of(code) == HB_UNICODE_GENERAL_CATEGORY_FORMAT;
}

static bool is_mark(uint32_t code) {
    if (code < 0x300) return false;
    hb_unicode_general_category_t category = category_of(code);
    return category == HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_ENCLOSING_MARK;
}

/* With `emoji`, only a colour font will do. With a `code` of 0, any character will. */
static bool will_do(Face *face, uint32_t code, bool emoji) {
    return face && (face->emoji || !emoji) && (!code || face_has(face, code));
}

/* The first that will do of the fonts that every machine has: the style's, and the built-in one. */
static Face *find_own(Fonts *fonts, const TextStyle *style, uint32_t code, bool emoji) {
    for (int i = 0; i < TEXT_MOST_FONTS && style->fonts[i]; i++) {
        Face *face = assets_at(fonts->assets, style->fonts[i])->data;
        if (will_do(face, code, emoji)) return face;
    }
    return will_do(built_in(fonts), code, emoji) ? fonts->built_in : NULL;
}

/* For a character that starts a cluster. `next` follows it, or is 0. */
static Face *choose_for_base(Fonts *fonts, const TextStyle *style, uint32_t code, uint32_t next) {
    if (is_invisible(code)) return find_own(fonts, style, 0, false);
    bool insists = asks_for_emoji(next);
    bool emoji = insists || (next != AS_TEXT && is_emoji_by_default(code));
    Face *face = emoji ? find_own(fonts, style, code, true) : NULL;
    /* A plain sign that every machine has beats the system's picture, unless the text insists. */
    Face *plain = find_own(fonts, style, code, false);
    if (!face && (plain ? insists : emoji)) face = find_installed(fonts, code, true);
    if (!face) face = plain ? plain : find_installed(fonts, code, false);
    return face ? face : find_own(fonts, style, 0, false);
}

bool fonts_need_system(Fonts *fonts, uint32_t code, uint32_t next) {
    bool emoji = asks_for_emoji(next);
    if ((code < 0xa0 && !emoji) || is_invisible(code) || will_do(built_in(fonts), code, emoji))
        return false;
    for (AssetId id = 1; id <= fonts->assets->count; id++) {
        const Asset *asset = assets_at(fonts->assets, id);
        if (asset->type == &font_asset && will_do(asset->data, code, emoji)) return false;
    }
    return true;
}

/* HarfBuzz uses a precomposed letter, such as é, where a font has that and not the accent. */
static bool can_show_mark(Face *face, uint32_t base, uint32_t mark) {
    uint32_t composed;
    return face_has(face, mark) ||
           (hb_unicode_compose(hb_unicode_funcs_get_default(), base, mark, &composed) &&
            face_has(face, composed));
}

void fonts_choose(Fonts *fonts, const TextStyle *style, const uint32_t *codes, int count,
                  Face **faces) {
    for (int i = 0, base = 0; i < count; i++) {
        uint32_t code = codes[i];
        Face *last = i ? faces[i - 1] : NULL;
        bool mark = last && is_mark(code);
        bool continues_emoji = last && last->emoji && face_has(last, code) &&
                               (codes[i - 1] == ZERO_WIDTH_JOINER || is_skin_tone(code));
        if (continues_emoji || (last && is_invisible(code)) ||
            (mark && can_show_mark(last, codes[base], code))) {
            faces[i] = last;
            continue;
        }
        faces[i] = choose_for_base(fonts, style, code, i + 1 < count ? codes[i + 1] : 0);
        /* A font can only place a mark on a letter of its own. */
        if (mark && face_has(faces[i], code) && face_has(faces[i], codes[base])) {
            for (int j = i - 1; j >= base && faces[j] != faces[i]; j--) faces[j] = faces[i];
        } else {
            base = i;
        }
    }
}
