#include "render/text/wrap.h"

#include <linebreak.h>
#include <stdlib.h>

enum { SOFT_HYPHEN = 0xad, ZERO_WIDTH_SPACE = 0x200b, IDEOGRAPHIC_SPACE = 0x3000 };

/* Lets a line fit the very width that was measured for it. */
#define SLACK 1.00001F

/* A space at the end of a line may hang past the width. */
static bool is_space(uint32_t code) {
    return code == ' ' || code == IDEOGRAPHIC_SPACE;
}

/* Unicode's class CJ: small kana, and the mark that lengthens a vowel. */
static bool is_small_kana(uint32_t code) {
    static const uint32_t small[] = U"ぁぃぅぇぉっゃゅょゎゕゖァィゥェォッャュョヮヵヶー";
    for (const uint32_t *each = small; code >= small[0] && *each; each++) {
        if (*each == code) return true;
    }
    return (code >= 0x31f0 && code <= 0x31ff) || (code >= 0xff67 && code <= 0xff70);
}

/* What to show libunibreak in a character's place, to get the same breaks from any version of it.
 * Small kana may not start a line, which is Unicode's default and that of Japanese print, but not
 * the library's. And its older versions take emoji for letters, not for ideographs. */
static uint32_t stand_in_for(uint32_t code) {
    enum { NON_STARTER = 0x3005, IDEOGRAPH = 0x4e00 };
    if (is_small_kana(code)) return NON_STARTER;
    return code >= 0x1f300 && code <= 0x1faff ? IDEOGRAPH : code;
}

/* Fills `breaks`, whose item N is about the place after character N. */
static bool find_breaks(const Shaper *shaper, char *breaks) {
    utf32_t *codes = malloc((size_t)shaper->count * sizeof *codes);
    if (!codes) return false;
    for (int i = 0; i < shaper->count; i++) codes[i] = stand_in_for(shaper->codes[i]);
    const char *language = shaper->style->language;
    set_linebreaks_utf32(codes, (size_t)shaper->count, language[0] ? language : NULL, breaks);
    free(codes);
    /* Rule LB20a, which only its newest versions have: a word keeps a hyphen that starts it. */
    for (int i = 0; i < shaper->count; i++) {
        if (shaper->codes[i] == '-' && (i == 0 || is_space(shaper->codes[i - 1])) &&
            i + 1 < shaper->count && !is_space(shaper->codes[i + 1])) {
            breaks[i] = LINEBREAK_NOBREAK;
        }
    }
    return true;
}

/* Where the line after the one that starts at `start` starts. */
static int find_line_end(const Shaper *shaper, const char *breaks, int start, double width) {
    int last_break = start, last_cluster = start;
    double pen = 0;
    bool inked = false;
    for (int i = start; i < shaper->count; i++) {
        if (inked && shaper->starts_cluster[i]) {
            bool hyphen = shaper->codes[i - 1] == SOFT_HYPHEN;
            bool fits = !hyphen || pen + shaper_advance_of(shaper, i - 1, '-') <= width;
            if (breaks[i - 1] <= LINEBREAK_ALLOWBREAK && fits) last_break = i;
            last_cluster = i;
        }
        pen += shaper->advances[i];
        if (is_space(shaper->codes[i])) continue;
        if (pen > width && last_cluster > start)
            return last_break > start ? last_break : last_cluster;
        inked = true;
    }
    return shaper->count;
}

/* Spaces at a break are dropped. Those at the paragraph's end count for as long as they fit, so
 * that a caret can follow them. */
static int drop_spaces(const Shaper *shaper, int start, int end, double width) {
    double pen = 0;
    for (int i = start; i < end; i++) pen += shaper->advances[i];
    if (end == shaper->count && pen <= width) return end;
    while (end > start &&
           (is_space(shaper->codes[end - 1]) || shaper->codes[end - 1] == ZERO_WIDTH_SPACE)) {
        end--;
    }
    return end;
}

bool wrap_paragraph(Shaper *shaper, float width, TextParagraph *paragraph) {
    paragraph->right_to_left = shaper->right_to_left;
    if (!shaper_add_line(shaper, 0, shaper->count, paragraph)) return false;
    width *= SLACK;
    if (width == 0 || paragraph->lines[0].width <= width) return true;

    /* That gave every character's advance. Each line is now shaped again alone, since its order
     * and its kerning depend on where it ends. */
    paragraph->glyph_count = paragraph->line_count = 0;
    char *breaks = malloc((size_t)shaper->count);
    bool good = breaks && find_breaks(shaper, breaks);
    for (int start = 0, end; good && start < shaper->count; start = end) {
        end = find_line_end(shaper, breaks, start, width);
        if (end < shaper->count && shaper->codes[end - 1] == SOFT_HYPHEN)
            shaper->codes[end - 1] = '-';
        good = shaper_add_line(shaper, start, drop_spaces(shaper, start, end, width), paragraph);
    }
    free(breaks);
    return good;
}
