#include "render/text/line_breaks.h"

#include <hb.h>
#include <linebreak.h>
#include <stdlib.h>
#include <string.h>

enum {
    SOFT_HYPHEN = 0xad,
    ZERO_WIDTH_SPACE = 0x200b,
    APOSTROPHE = 0x2019,
    WORD_JOINER = 0x2060,
    IDEOGRAPHIC_SPACE = 0x3000,
    BYTE_ORDER_MARK = 0xfeff
};

/* A character of each class that others are shown to the library as. */
enum {
    LETTER = 'a',
    DIGIT = '1',
    OPENING = '(',
    CLOSING = '}',
    QUOTE = '"',
    PREFIX = '$',
    GLUE = 0xa0,
    DASH = 0x2013,
    NON_STARTER = 0x3005,
    IDEOGRAPH = 0x4e00
};

static const struct {
    uint32_t first, last, stand_in;
} STAND_INS[] = {
    {0x5d0, 0x5f2, LETTER},        /* Hebrew, after which only newer versions keep a hyphen on */
    {0x7fe, 0x7ff, PREFIX},        /* currencies */
    {0xde6, 0xdef, DIGIT},         /* Sinhala */
    {0x1b7d, 0x1b7e, DASH},        /* Balinese stops */
    {0x2024, 0x2026, NON_STARTER}, /* ellipses */
    {0x20bb, 0x20cf, PREFIX},      /* currencies */
    {0x22ef, 0x22ef, NON_STARTER}, /* an ellipsis */
    {0x2308, 0x230b, LETTER},      /* ceilings and floors */
    {0x275f, 0x2760, QUOTE},       /* ornaments */
    {0x2764, 0x2764, IDEOGRAPH},   /* a heart */
    {0x2e3c, 0x2e5d, LETTER},      /* rare punctuation */
    {0x3000, 0x3000, DASH},        /* the ideographic space, after which a line may end */
    {0x3035, 0x3035, IDEOGRAPH},   /* a mark of repetition */
    {0x31f0, 0x31ff, NON_STARTER}, /* small kana */
    {0xa9f0, 0xa9f9, DIGIT},       /* Tai Laing */
    {0xfb1d, 0xfb4f, LETTER},      /* Hebrew */
    {0xfd3e, 0xfd3e, CLOSING},     /* an Arabic bracket */
    {0xfe19, 0xfe19, NON_STARTER}, /* an ellipsis */
    {0xff67, 0xff70, NON_STARTER}, /* half-width small kana */
    {0xff66, 0xff9d, IDEOGRAPH},   /* half-width kana */
    {0xffa0, 0xffdc, IDEOGRAPH},   /* half-width Hangul */
    {0x1f000, 0x1faff, IDEOGRAPH}, /* emoji, which older versions take for letters */
    {0x1fbf0, 0x1fbf9, DIGIT},     /* segmented */
};

static bool is_among(uint32_t code, const uint32_t *characters) {
    while (*characters && *characters != code) characters++;
    return *characters != 0;
}

static hb_unicode_general_category_t category_of(uint32_t code) {
    return hb_unicode_general_category(hb_unicode_funcs_get_default(), code);
}

static uint32_t stand_in_for(uint32_t code, const char *language) {
    if (code < STAND_INS[0].first) return code;
    if (code == APOSTROPHE && strncmp(language, "de", 2) == 0) return GLUE;
    /* Rare signs whose class has changed. */
    if (is_among(code, U"\u09f9\u0a76\u0c77\u0c84\u0d79\u1cf2\u1cf3\u2057\ua8fc\ufffc"))
        return LETTER;
    /* Small kana may not start a line, which is Unicode's default and that of Japanese print, but
     * not the library's. */
    if (is_among(code, U"ぁぃぅぇぉっゃゅょゎゕゖァィゥェォッャュョヮヵヶー")) return NON_STARTER;
    for (size_t i = 0; i < sizeof STAND_INS / sizeof *STAND_INS; i++) {
        if (code >= STAND_INS[i].first && code <= STAND_INS[i].last) return STAND_INS[i].stand_in;
    }
    /* Only newer versions part a wide bracket from the Latin letter before it. */
    bool wide_bracket =
        code >= 0x2329 && category_of(code) == HB_UNICODE_GENERAL_CATEGORY_OPEN_PUNCTUATION;
    return wide_bracket ? OPENING : code;
}

/* Accents, joiners and direction marks, which count as part of the character before (rule LB9). */
static bool is_attached(uint32_t code) {
    switch (category_of(code)) {
    case HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK:
    case HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK:
    case HB_UNICODE_GENERAL_CATEGORY_ENCLOSING_MARK:
        return true;
    case HB_UNICODE_GENERAL_CATEGORY_FORMAT:
        return code != SOFT_HYPHEN && code != ZERO_WIDTH_SPACE && code != WORD_JOINER &&
               code != BYTE_ORDER_MARK;
    default:
        return false;
    }
}

/* What goes before or after a number. */
static bool is_sign(uint32_t code) {
    return is_among(code, U"%+\\°±؉؊٪‰‱′″‴‵‶‷℃℉№−∓﹪％") ||
           category_of(code) == HB_UNICODE_GENERAL_CATEGORY_CURRENCY_SYMBOL;
}

static bool is_gap(uint32_t code) {
    return code == ' ' || code == ZERO_WIDTH_SPACE || code == IDEOGRAPHIC_SPACE;
}

/* The rules that only newer versions have: a sign stays with what is before it, as in "HP+5"
 * (LB24), and a word keeps a hyphen that starts it (LB20a). */
static bool must_stay_together(const uint32_t *codes, int after) {
    if (is_gap(codes[after])) return false;
    if (is_sign(codes[after + 1])) return true;
    return codes[after] == '-' && (after == 0 || is_gap(codes[after - 1]));
}

static bool stands_alone(const uint32_t *codes, int at) {
    return !is_attached(codes[at]) || at == 0 || is_gap(codes[at - 1]);
}

bool line_breaks_find(const uint32_t *codes, int count, const char *language, bool *breaks) {
    /* One more stands at the start, where versions disagree about spaces. */
    utf32_t *shown = malloc(((size_t)count + 1) * sizeof *shown);
    char *found = malloc((size_t)count + 1);
    bool good = shown && found;
    if (good) {
        size_t length = 0;
        shown[length++] = LETTER;
        for (int i = 0; i < count; i++) {
            if (stands_alone(codes, i))
                shown[length++] = is_attached(codes[i]) ? LETTER : stand_in_for(codes[i], language);
        }
        init_linebreak();
        set_linebreaks_utf32(shown, length, language[0] ? language : NULL, found);
        for (int i = 0, at = 1; i < count; i++) {
            breaks[i] = i + 1 < count && stands_alone(codes, i + 1) &&
                        found[at++] <= LINEBREAK_ALLOWBREAK && !must_stay_together(codes, i);
        }
    }
    free(shown);
    free(found);
    return good;
}
