#include "render/text/wrap.h"

#include "render/text/line_breaks.h"

#include <stdlib.h>

enum { SOFT_HYPHEN = 0xad, ZERO_WIDTH_SPACE = 0x200b, IDEOGRAPHIC_SPACE = 0x3000 };

/* Lets a line fit the very width that was measured for it. */
#define SLACK 1.00001F

/* A space at the end of a line may hang past the width. */
static bool is_space(uint32_t code) {
    return code == ' ' || code == IDEOGRAPHIC_SPACE;
}

/* Where the line after the one that starts at `start` starts. */
static int find_line_end(const Shaper *shaper, const bool *breaks, int start, double width) {
    int last_break = start, last_cluster = start;
    double pen = 0;
    bool inked = false;
    for (int i = start; i < shaper->count; i++) {
        /* A direction mark has no glyph, and so it joins the cluster of a space before it. */
        if (inked && (shaper->starts_cluster[i] || is_space(shaper->codes[i - 1]))) {
            bool hyphen = shaper->codes[i - 1] == SOFT_HYPHEN;
            bool fits = !hyphen || pen + shaper_advance_of(shaper, i - 1, '-') <= width;
            if (breaks[i - 1] && fits) last_break = i;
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
    bool *breaks = malloc((size_t)shaper->count * sizeof *breaks);
    bool good =
        breaks && line_breaks_find(shaper->codes, shaper->count, shaper->style->language, breaks);
    for (int start = 0, end; good && start < shaper->count; start = end) {
        end = find_line_end(shaper, breaks, start, width);
        if (end < shaper->count && shaper->codes[end - 1] == SOFT_HYPHEN)
            shaper->codes[end - 1] = '-';
        good = shaper_add_line(shaper, start, drop_spaces(shaper, start, end, width), paragraph);
    }
    free(breaks);
    return good;
}
