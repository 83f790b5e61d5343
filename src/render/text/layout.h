/* Lays text out in paragraphs and lines, for measuring and for painting.
 *
 * The layout is in ems, so text wraps at the same words in a window of any size. If memory runs
 * out, a paragraph is laid out as one empty line. */
#pragma once

#include "render/text/fonts.h"
#include "render/text/text.h"

/* In ems, and the same for every font, so that a layout keeps its height on any machine. */
#define LINE_HEIGHT 1.25F
#define BASELINE 0.95F

static inline float text_line_height(const TextStyle *style) {
    return style->line_height > 0 ? style->line_height : LINE_HEIGHT;
}

/* Lays out the paragraph at `*cursor`, and moves the cursor past its newline; or to NULL if it is
 * the last. A newline at the very end starts an empty paragraph. The result is good until the next
 * call. The style's size must be more than 0. */
const TextParagraph *text_layout_next(Fonts *fonts, const TextStyle *style, const char **cursor,
                                      const char *end);

/* The width of the widest line, and the height of all the lines. An empty text has neither. */
Vec2 text_layout_measure(Fonts *fonts, TextStyle style, const char *text, size_t length);
