/* This works in the text's own frame: x along its lines, y across them, and both measured in output
 * pixels. Only the finished quad is turned. */
#include "render/text/paint.h"

#include "render/text/layout.h"

/* In output pixels. A larger em or outline is enlarged from a picture of this size. */
#define LARGEST_RENDERED_EM 192.0
#define LARGEST_RENDERED_OUTLINE 32.0
#define LARGEST_EM 8192 /* Larger text is not drawn. */

typedef struct TextFrame {
    GlyphAtlas *atlas;
    const GlyphPainter *painter;
    const Text *text;
    Color tint;
    Vec2 origin, x_axis, y_axis;
    Vec2 start;     /* Of the text, in this frame: what snapping the origin left over. */
    Vec2 low, high; /* The corners of what can show. */
    double scale, em;
    bool snapped, hard_edges;
} TextFrame;

/* One coat of paint over the whole text: its shadow, its outline or its letters. */
typedef struct Coat {
    Vec2 offset;
    double outline;
    GlyphLook look;
    const Color *color; /* NULL for those of the text and its spans. */

    /* How the last face was drawn, which is nearly always how the next glyph is. */
    Face *face;
    GlyphKey key;
    double zoom;
} Coat;

static double nearest(double value) {
    return floor(value + 0.5);
}

/* Rounds an axis that points along a row or a column of pixels, at their scale. */
static bool snap_axis(Vec2 *axis) {
    Vec2 whole = {nearest(axis->x), nearest(axis->y)};
    if (fabs(whole.x - axis->x) + fabs(whole.y - axis->y) > 1e-5) return false;
    *axis = whole;
    return true;
}

static Vec2 to_output(const TextFrame *frame, Vec2 point) {
    return vec2_add(frame->origin, vec2_add(vec2_scale(frame->x_axis, point.x),
                                            vec2_scale(frame->y_axis, point.y)));
}

static Vec2 from_output(const TextFrame *frame, Vec2 point) {
    Vec2 away = vec2_sub(point, frame->origin);
    return vec2_scale((Vec2){vec2_cross(away, frame->y_axis), vec2_cross(frame->x_axis, away)},
                      1 / vec2_cross(frame->x_axis, frame->y_axis));
}

/* False if the text is too small, large or flat to draw. */
static bool place(TextFrame *frame, const TextPlacement *placement) {
    frame->scale = fmax(vec2_length(placement->right), vec2_length(placement->down));
    frame->em = frame->text->style.size * frame->scale;
    if (!(frame->em >= 0.5 && frame->em <= LARGEST_EM)) return false;
    frame->x_axis = vec2_scale(placement->right, 1 / frame->scale);
    frame->y_axis = vec2_scale(placement->down, 1 / frame->scale);
    if (fabs(vec2_cross(frame->x_axis, frame->y_axis)) < 1e-4) return false;
    frame->snapped = snap_axis(&frame->x_axis) && snap_axis(&frame->y_axis);
    frame->origin = placement->origin;
    if (frame->snapped) frame->origin = (Vec2){nearest(frame->origin.x), nearest(frame->origin.y)};
    frame->start = from_output(frame, placement->origin);
    frame->low = frame->high = from_output(frame, (Vec2){0, 0});
    for (int i = 1; i < 4; i++) {
        Vec2 corner =
            from_output(frame, (Vec2){i & 1 ? placement->width : 0, i & 2 ? placement->height : 0});
        frame->low = (Vec2){fmin(frame->low.x, corner.x), fmin(frame->low.y, corner.y)};
        frame->high = (Vec2){fmax(frame->high.x, corner.x), fmax(frame->high.y, corner.y)};
    }
    return true;
}

static void choose_pictures(const TextFrame *frame, Coat *coat, Face *face) {
    double size = fmin(frame->em, LARGEST_RENDERED_EM);
    if (coat->outline * size > LARGEST_RENDERED_OUTLINE * frame->em)
        size = LARGEST_RENDERED_OUTLINE * frame->em / coat->outline;
    int strike = face->type->choose_strike(face, frame->text->style.size);
    bool enlarged = size < frame->em;
    if (enlarged && face->pixelated && size > strike) size -= fmod(size, strike);
    size = fmax(nearest(size), 1);
    coat->face = face;
    coat->zoom = frame->snapped && !enlarged ? 1 : frame->em / size;
    double outline = fmin(coat->outline / coat->zoom, 2 * LARGEST_RENDERED_OUTLINE);
    coat->key = (GlyphKey){face->identity,
                           .size = (uint16_t)size,
                           .strike = (uint16_t)strike,
                           .outline = (uint16_t)nearest(outline * 4),
                           .look = (uint8_t)coat->look,
                           .hard_edges = frame->hard_edges && face->pixelated};
}

static Color color_at(const Text *text, uint32_t byte) {
    uint32_t low = 0, high = text->span_count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (text->spans[middle].end > byte) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low < text->span_count ? text->spans[low].color : text->color;
}

static Color tinted(Color color, Color tint) {
    if ((tint.r & tint.g & tint.b & tint.a) == 255) return color;
    return (Color){(uint8_t)(color.r * tint.r / 255), (uint8_t)(color.g * tint.g / 255),
                   (uint8_t)(color.b * tint.b / 255), (uint8_t)(color.a * tint.a / 255)};
}

static void paint_glyph(const TextFrame *frame, Coat *coat, const Glyph *glyph, Vec2 pen,
                        Color color) {
    if (glyph->face != coat->face) choose_pictures(frame, coat, glyph->face);
    coat->key.glyph = glyph->id;
    const AtlasGlyph *kept = glyph_atlas_get(frame->atlas, glyph->face, &coat->key);
    if (kept->region[2] == 0) return;
    /* Where texels meet pixels, nothing is filtered and the border can be left out. */
    int inset = frame->snapped && coat->zoom == 1;
    int width = kept->region[2] - 2 * inset, height = kept->region[3] - 2 * inset;
    Vec2 corner = to_output(frame, (Vec2){pen.x + (kept->left + inset) * coat->zoom,
                                          pen.y + (kept->top + inset) * coat->zoom});
    Vec2 right = vec2_scale(frame->x_axis, width * coat->zoom);
    Vec2 down = vec2_scale(frame->y_axis, height * coat->zoom);
    if (kept->keeps_colors) color = (Color){255, 255, 255, color.a};
    GlyphQuad quad = {{(uint16_t)(kept->region[0] + inset), (uint16_t)(kept->region[1] + inset),
                       (uint16_t)width, (uint16_t)height},
                      (float)corner.x,
                      (float)corner.y,
                      {(float)right.x, (float)right.y},
                      {(float)down.x, (float)down.y},
                      tinted(color, frame->tint),
                      coat->key.hard_edges ||
                          (glyph->face->pixelated && frame->snapped && coat->zoom != 1)};
    frame->painter->draw(frame->painter->context, &quad);
}

/* `pen` is the left end of the baseline, and `first_byte` where the paragraph starts. */
static void paint_line(const TextFrame *frame, Coat *coat, const TextParagraph *paragraph,
                       const TextLine *line, Vec2 pen, uint32_t first_byte) {
    const Text *text = frame->text;
    double em = frame->em;
    double left = frame->low.x - 4 * em - coat->outline, right = frame->high.x + em + coat->outline;
    for (uint32_t i = line->first; i < line->end; i++) {
        const Glyph *glyph = &paragraph->glyphs[i];
        Vec2 away = {glyph->x * em, glyph->y * em};
        if (pen.x + away.x < left || pen.x + away.x > right) continue;
        uint32_t byte = first_byte + glyph->byte;
        if (byte >= text->length - text->hidden) continue;
        if (frame->snapped) away = (Vec2){nearest(away.x), away.y == 0 ? 0 : nearest(away.y)};
        Color color = coat->color ? *coat->color : color_at(text, byte);
        if (color.a) paint_glyph(frame, coat, glyph, vec2_add(pen, away), color);
    }
}

/* How much of a line's spare room goes on its left. */
static double share_on_left(Align align, bool right_to_left) {
    if (align == ALIGN_START) return right_to_left;
    if (align == ALIGN_END) return !right_to_left;
    return align == ALIGN_CENTER ? 0.5 : align == ALIGN_RIGHT;
}

static void paint_coat(const TextFrame *frame, Fonts *fonts, Coat coat) {
    const Text *text = frame->text;
    const TextStyle *style = &text->style;
    double em = frame->em, line_height = text_line_height(style);
    double top = frame->low.y - em - coat.outline - coat.offset.y;
    double bottom = frame->high.y + 2 * em + coat.outline - coat.offset.y;
    /* Extra height is shared above and below a line. */
    double baseline = frame->start.y + (BASELINE + (line_height - LINE_HEIGHT) / 2) * em;
    for (const char *cursor = text->bytes; cursor && baseline < bottom;) {
        uint32_t first_byte = (uint32_t)(cursor - text->bytes);
        const TextParagraph *paragraph =
            text_layout_next(fonts, style, &cursor, text->bytes + text->length);
        double share = share_on_left(style->align, paragraph->right_to_left);
        for (uint32_t i = 0; i < paragraph->line_count && baseline < bottom; i++) {
            const TextLine *line = &paragraph->lines[i];
            Vec2 pen = {frame->start.x + (style->width * frame->scale - line->width * em) * share,
                        baseline};
            if (frame->snapped) pen = (Vec2){nearest(pen.x), nearest(pen.y)};
            if (baseline > top)
                paint_line(frame, &coat, paragraph, line, vec2_add(pen, coat.offset), first_byte);
            baseline += line_height * em;
        }
    }
}

void text_paint(GlyphAtlas *atlas, Fonts *fonts, const void *record, const TextPlacement *placement,
                Color tint) {
    Text text = text_from_record(record);
    TextFrame frame = {atlas, glyph_atlas_painter(atlas), &text, tint,
                       .hard_edges = placement->hard_edges};
    if (!place(&frame, placement)) return;
    double outline = text.outline.a ? text.outline_width * frame.scale : 0;
    if (text.shadow.a) {
        Vec2 offset = vec2_scale((Vec2){text.shadow_x, text.shadow_y}, frame.scale);
        if (frame.snapped) offset = (Vec2){round(offset.x), round(offset.y)};
        paint_coat(&frame, fonts, (Coat){offset, outline, GLYPH_SILHOUETTE, .color = &text.shadow});
    }
    if (outline > 0) {
        /* Solid letters hide the inside of their outline, and then no seam shows between them. */
        GlyphLook look = (text.color.a & tint.a) == 255 ? GLYPH_SILHOUETTE : GLYPH_HOLLOW;
        paint_coat(&frame, fonts, (Coat){.outline = outline, look, &text.outline});
    }
    paint_coat(&frame, fonts, (Coat){.look = GLYPH_PLAIN});
}
