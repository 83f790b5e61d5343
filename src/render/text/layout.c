#include "render/text/layout.h"

#include "core/hash.h"
#include "render/text/wrap.h"

#include <stdlib.h>
#include <string.h>

/* The length of the newline at `at`, or 0: LF, or Unicode's line or paragraph separator. A carriage
 * return is only invisible, so a line that was cut from a Windows file stays one line. */
static int newline_at(const char *at, const char *end) {
    if (*at == '\n') return 1;
    bool separator =
        *at == '\xe2' && end - at >= 3 && at[1] == '\x80' && (at[2] == '\xa8' || at[2] == '\xa9');
    return separator ? 3 : 0;
}

static ParagraphKey key_of(const Fonts *fonts, const TextStyle *style) {
    ParagraphKey key = {.direction = style->direction, .width = style->width / style->size};
    if (style->language[0]) key.language = hash_bytes(style->language, strlen(style->language));
    for (int i = 0; i < TEXT_MOST_FONTS && style->fonts[i]; i++) {
        const Asset *asset = assets_at(fonts->assets, style->fonts[i]);
        const Face *face = asset->data;
        key.fonts = hash_combine(key.fonts, (uint64_t)style->fonts[i] << 32 | asset->version);
        key.fonts = hash_combine(key.fonts, (uint64_t)face->type->choose_strike(face, style->size));
    }
    return key;
}

static const TextParagraph *lay_out(Fonts *fonts, const TextStyle *style, const ParagraphKey *key,
                                    const char *text, size_t length) {
    Shaper shaper;
    TextParagraph paragraph = {0};
    bool good = shaper_open(&shaper, fonts, style, text, length) &&
                wrap_paragraph(&shaper, key->width, &paragraph);
    shaper_close(&shaper);
    if (good) return paragraph_cache_add(&fonts->paragraphs, key, text, length, paragraph);
    free(paragraph.glyphs);
    free(paragraph.lines);
    return NULL;
}

const TextParagraph *text_layout_next(Fonts *fonts, const TextStyle *style, const char **cursor,
                                      const char *end) {
    static TextLine no_glyphs;
    static const TextParagraph empty = {.lines = &no_glyphs, .line_count = 1};
    const char *start = *cursor, *stop = start;
    while (stop < end && !newline_at(stop, end)) stop++;
    *cursor = stop < end ? stop + newline_at(stop, end) : NULL;
    size_t length = (size_t)(stop - start);
    if (length == 0) return &empty;
    ParagraphKey key = key_of(fonts, style);
    const TextParagraph *paragraph = paragraph_cache_find(&fonts->paragraphs, &key, start, length);
    if (!paragraph) paragraph = lay_out(fonts, style, &key, start, length);
    return paragraph ? paragraph : &empty;
}

Vec2 text_layout_measure(Fonts *fonts, TextStyle style, const char *text, size_t length) {
    Vec2 ems = {0, 0};
    if (length == 0 || style.size <= 0) return ems;
    for (const char *end = text + length; text;) {
        const TextParagraph *paragraph = text_layout_next(fonts, &style, &text, end);
        for (uint32_t i = 0; i < paragraph->line_count; i++)
            ems.x = fmax(ems.x, paragraph->lines[i].width);
        ems.y += paragraph->line_count * (double)text_line_height(&style);
    }
    return vec2_scale(ems, style.size);
}
