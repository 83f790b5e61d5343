#include "render/sdl/text.h"

#include "render/text/layout.h"

/* In output pixels. Larger text is scaled up from the first, and not drawn past the second. */
#define LARGEST_GLYPH 192
#define LARGEST_EM 8192

static const Sprite *glyph_sprite(const Target *target, const Pen *pen, int size) {
    /* The lowest bit is clear, which tells it from a disc. */
    uint64_t key = (face_identity(pen->face) + ((uint64_t)pen->code << 8 | (uint64_t)size)) << 1;
    const Sprite *cached = atlas_find(target->atlas, key);
    if (cached) return cached;
    uint8_t coverage[SPRITE_LARGEST * SPRITE_LARGEST];
    GlyphBox box = face_render(pen->face, pen->code, size, coverage, SPRITE_LARGEST);
    Sprite sprite = {key, {.w = box.width, .h = box.height}, (float)box.left, (float)box.top};
    return atlas_add(target->atlas, sprite, coverage);
}

static void paint_line_of_text(const Target *target, Fonts *fonts, const DrawCommand *command,
                               TextStyle style, Line line, float left, float baseline) {
    float em = style.size * target->scale, zoom = fmaxf(em / LARGEST_GLYPH, 1);
    int size = (int)clamp(roundf(em), 1, LARGEST_GLYPH);
    Pen pen = {0};
    for (const char *at = line.start; at < line.end;) {
        pen = text_layout_step(fonts, style.font, pen, utf8_next(&at, line.end));
        float x = left + roundf(pen.x * em);
        if (x > target->width + em) return;
        if (pen.code == ' ' || !pen.face || x < -3 * em) continue;
        atlas_paint(target->atlas, glyph_sprite(target, &pen, size), x, baseline, zoom,
                    command->color);
    }
}

void paint_text(const Target *target, Fonts *fonts, const DrawCommand *command,
                const void *record) {
    TextStyle style = *(const TextStyle *)record;
    const char *text = (const char *)record + sizeof style;
    float em = style.size * target->scale, top = command->y * target->scale;
    if (em < 0.5F || em > LARGEST_EM) return;
    for (const char *end = text + command->length - sizeof style;
         text < end && top < target->height;) {
        Line line = text_layout_line(fonts, style, &text, end);
        float spare = style.width - line.width * style.size;
        float left = (command->x + spare * (float)style.align / 2) * target->scale;
        if (top > -2 * em)
            paint_line_of_text(target, fonts, command, style, line, roundf(left),
                               roundf(top + BASELINE * em));
        top += LINE_HEIGHT * em;
    }
}
