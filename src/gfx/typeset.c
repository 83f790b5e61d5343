#include "gfx/typeset.h"

#define TAB_SPACES 4.0F

/* Lets a line fit the very width that was measured for it. */
#define SLACK 1.00001F

Pen typeset_step(Fonts *fonts, AssetId font, Pen pen, uint32_t code) {
    if (code < ' ' && code != '\t') return (Pen){pen.next, pen.next, code, NULL};
    uint32_t shown = code == '\t' ? ' ' : code;
    Face *face = fonts_choose(fonts, font, shown);
    float x = pen.next + (face && face == pen.face ? face_kerning(face, pen.code, shown) : 0);
    float advance = face ? face_advance(face, shown) : 0;
    return (Pen){x, x + advance * (code == '\t' ? TAB_SPACES : 1), shown, face};
}

/* Chinese, Japanese and Korean may break before any letter, but not before their punctuation. */
static bool is_ideograph(uint32_t code) {
    return code >= 0x3040 && code <= 0xd7af;
}

Line typeset_line(Fonts *fonts, TextStyle style, const char **cursor, const char *end) {
    Line line = {*cursor, *cursor, 0}, broken = {0};
    const char *after_break = NULL;
    Pen pen = {0};
    while (line.end < end && *line.end != '\n') {
        const char *next = line.end;
        uint32_t code = utf8_next(&next, end);
        if (line.end > line.start && (code == ' ' || is_ideograph(code))) {
            broken = line;
            after_break = code == ' ' ? next : line.end;
        }
        pen = typeset_step(fonts, style.font, pen, code);
        if (style.width > 0 && pen.next * style.size > style.width * SLACK &&
            line.end > line.start) {
            *cursor = after_break ? after_break : line.end;
            return after_break ? broken : line;
        }
        line.end = next;
        line.width = pen.next;
    }
    *cursor = line.end + (line.end < end);
    return line;
}

Vec2 typeset_measure(Fonts *fonts, TextStyle style, const char *text, size_t length) {
    Vec2 ems = {0, 0};
    for (const char *end = text + length; text < end; ems.y += LINE_HEIGHT)
        ems.x = fmax(ems.x, typeset_line(fonts, style, &text, end).width);
    return vec2_scale(ems, style.size);
}
