#include "gfx/typeset.h"

#include "base/text.h"

#include <math.h>

/* In ems, and the same for every font, so that a layout keeps its height on any machine. */
#define LINE_HEIGHT 1.25F
#define BASELINE 0.95F
#define TAB_SPACES 4.0F

/* Measures are in output pixels. */
typedef struct Pen {
    Batch *batch;
    Fonts *fonts;
    int size;
    float zoom; /* Above 1 for text larger than the atlas holds. */
    float wrap;
} Pen;

typedef struct Line {
    const char *start, *end;
    float width;
} Line;

static Pen pen_for(const Target *target, Fonts *fonts, TextStyle style) {
    float size = style.size * target->scale;
    return (Pen){target->batch, fonts, (int)fmaxf(fminf(roundf(size), LARGEST_GLYPH_SIZE), 1),
                 fmaxf(size / LARGEST_GLYPH_SIZE, 1), style.width * target->scale};
}

static float advance_of(const Pen *pen, uint32_t code) {
    if (code < ' ' && code != '\t') return 0;
    float advance =
        fonts_glyph(pen->fonts, pen->batch, code < ' ' ? ' ' : code, pen->size)->advance;
    return advance * pen->zoom * (code == '\t' ? TAB_SPACES : 1);
}

/* Chinese, Japanese and Korean may break before any letter, but not before their punctuation. */
static bool is_ideograph(uint32_t code) {
    return code >= 0x3040 && code <= 0xd7af;
}

/* Takes the next line from `*cursor`. A word wider than a line is broken where it must be. */
static Line take_line(const Pen *pen, const char **cursor, const char *end) {
    Line line = {*cursor, *cursor, 0}, broken = {0};
    const char *after_break = NULL;
    while (line.end < end && *line.end != '\n') {
        const char *next = line.end;
        uint32_t code = utf8_next(&next, end);
        if (line.end > line.start && (code == ' ' || is_ideograph(code))) {
            broken = line;
            after_break = code == ' ' ? next : line.end;
        }
        float width = line.width + advance_of(pen, code);
        if (pen->wrap > 0 && width > pen->wrap && line.end > line.start) {
            *cursor = after_break ? after_break : line.end;
            return after_break ? broken : line;
        }
        line.end = next;
        line.width = width;
    }
    *cursor = line.end + (line.end < end);
    return line;
}

static void paint_line_of_text(const Target *target, const Pen *pen, Line line, float x, float y,
                               Color color) {
    float overhang = 2 * (float)pen->size * pen->zoom;
    for (const char *at = line.start; at < line.end && x < target->width + overhang;) {
        uint32_t code = utf8_next(&at, line.end);
        if (code > ' ' && x > -overhang) {
            const Sprite *glyph = fonts_glyph(pen->fonts, pen->batch, code, pen->size);
            batch_sprite(pen->batch, glyph, x, y, pen->zoom, color);
        }
        x += advance_of(pen, code);
    }
}

void paint_text(const Target *target, Fonts *fonts, const Mark *mark, const char *text) {
    Pen pen = pen_for(target, fonts, mark->style);
    float em = mark->style.size * target->scale, top = mark->y * target->scale;
    float share = (float)mark->style.align / 2;
    for (const char *end = text + mark->length; text < end && top < target->height && em >= 0.5F;) {
        Line line = take_line(&pen, &text, end);
        float x = mark->x * target->scale + (pen.wrap - line.width) * share;
        if (top > -2 * em) {
            paint_line_of_text(target, &pen, line, roundf(x), roundf(top + BASELINE * em),
                               mark->color);
        }
        top += LINE_HEIGHT * em;
    }
}

float typeset_height(const Target *target, Fonts *fonts, const char *text, size_t length,
                     TextStyle style) {
    Pen pen = pen_for(target, fonts, style);
    int lines = 0;
    for (const char *end = text + length; text < end; lines++) take_line(&pen, &text, end);
    return (float)lines * LINE_HEIGHT * style.size;
}
