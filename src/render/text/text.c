/* A record is a Text, then its spans, then its bytes. */
#include "render/text/text.h"

#include "render/draw_list.h"

#include <string.h>

/* How far text reaches in the other directions is not known until it is laid out. */
static bool is_below_view(const DrawList *draw_list, const Text *text, Vec2 at, double angle) {
    const Transform *transform = &draw_list->transform;
    if (angle != 0 || !draw_list->upright || transform_direction(transform, (Vec2){0, 1}).y < 0)
        return false;
    at.y -= text->style.size + text->outline_width + fabsf(text->shadow_y);
    return transform_point(transform, at).y >= draw_list->clip.bottom;
}

void draw_list_text(DrawList *draw_list, const Text *text, Vec2 at, double angle, Color tint) {
    if (text->length == 0 || text->style.size <= 0 || !draw_list->data) return;
    if (is_below_view(draw_list, text, at, angle)) return;
    if (text->length > DRAW_LIST_TEXT_LIMIT - draw_list->text_size) {
        draw_list->overflowed = true;
        return;
    }
    Vec2 right = angle == 0 ? (Vec2){1, 0} : (Vec2){cos(angle), sin(angle)};
    size_t spans_size = text->span_count * sizeof(TextSpan);
    char *record = draw_list_add_text(draw_list, at, right, (Vec2){-right.y, right.x}, tint,
                                      sizeof *text + spans_size + text->length);
    if (!record) return;
    memcpy(record, text, sizeof *text);
    if (spans_size) memcpy(record + sizeof *text, text->spans, spans_size);
    memcpy(record + sizeof *text + spans_size, text->bytes, text->length);
    draw_list->text_size += text->length;
}

Text text_from_record(const void *record) {
    Text text = *(const Text *)record;
    text.spans = (const TextSpan *)((const Text *)record + 1);
    text.bytes = (const char *)(text.spans + text.span_count);
    return text;
}
