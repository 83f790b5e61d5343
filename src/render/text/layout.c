#include "render/text/layout.h"

#include <string.h>

#define TAB_SPACES 4.0F

enum { SOFT_HYPHEN = 0xad, ZERO_WIDTH_SPACE = 0x200b, EN_DASH = 0x2013, EM_DASH = 0x2014 };

/* Lets a line fit the very width that was measured for it. */
#define SLACK 1.00001F

/* Controls, and the marks of joining, direction, variation and byte order that pasted text holds.
 */
static bool is_invisible(uint32_t code) {
    return (code < ' ' && code != '\t') || code == SOFT_HYPHEN ||
           (code >= ZERO_WIDTH_SPACE && code <= 0x200f) || (code >= 0xfe00 && code <= 0xfe0f) ||
           code == 0xfeff;
}

Pen text_layout_step(Fonts *fonts, AssetId font, Pen pen, uint32_t code) {
    if (is_invisible(code)) return (Pen){pen.next, pen.next, code, NULL};
    uint32_t shown = code == '\t' ? ' ' : code;
    Face *face = fonts_choose(fonts, font, shown);
    float x = pen.next + (face && face == pen.face ? face_kerning(face, pen.code, shown) : 0);
    float advance = face ? face_advance(face, shown) : 0;
    return (Pen){x, x + advance * (code == '\t' ? TAB_SPACES : 1), shown, face};
}

static bool is_one_of(uint32_t code, const char *letters) {
    for (const char *end = letters + strlen(letters); letters < end;) {
        if (utf8_next(&letters, end) == code) return true;
    }
    return false;
}

/* Chinese, Japanese and Korean, with their punctuation. */
static bool is_wide(uint32_t code) {
    return (code >= 0x3000 && code <= 0xd7af) || (code >= 0xff00 && code <= 0xffef);
}

/* Whether a line may start at `code`. `earlier` is what stands before `last`. */
static bool may_break(uint32_t earlier, uint32_t last, uint32_t code) {
    static const char openers[] = "([{‘“〈《「『【〔（［｛";
    static const char followers[] = ")]}!,.:;?’”…、。々〉》」』】〕・ー！），．：；？］｝"
                                    "ぁぃぅぇぉっゃゅょァィゥェォッャュョ";
    if (code == ' ') return false;
    if (last == ' ' || last == ZERO_WIDTH_SPACE) return true;
    if (is_wide(last) || is_wide(code))
        return !is_one_of(last, openers) && !is_one_of(code, followers);
    bool dash = last == '-' || last == EN_DASH || last == EM_DASH;
    return dash && earlier >= 'A' && code >= 'A';
}

Line text_layout_line(Fonts *fonts, TextStyle style, const char **cursor, const char *end) {
    Line line = {*cursor, *cursor, 0}, broken = {0};
    Line inked = line; /* Without the spaces at its end. */
    const char *after_break = NULL;
    uint32_t earlier = 0, last = 0;
    Pen pen = {0};
    while (line.end < end && *line.end != '\n') {
        const char *next = line.end;
        uint32_t code = utf8_next(&next, end);
        bool wraps = style.width > 0 && inked.end > line.start;
        if (wraps && may_break(earlier, last, code)) {
            broken = inked;
            after_break = line.end;
        }
        pen = text_layout_step(fonts, style.font, pen, code);
        bool over = wraps && pen.next * style.size > style.width * SLACK;
        bool blank = code == ' ' || code == '\r';
        if (over && !blank) {
            *cursor = after_break ? after_break : line.end;
            return after_break ? broken : line;
        }
        line.end = next;
        line.width = over ? inked.width : pen.next;
        if (!blank) inked = line;
        earlier = last;
        last = code;
    }
    *cursor = line.end + (line.end < end);
    return line;
}

Vec2 text_layout_measure(Fonts *fonts, TextStyle style, const char *text, size_t length) {
    Vec2 ems = {0, 0};
    for (const char *end = text + length; text < end; ems.y += LINE_HEIGHT)
        ems.x = fmax(ems.x, text_layout_line(fonts, style, &text, end).width);
    return vec2_scale(ems, style.size);
}
