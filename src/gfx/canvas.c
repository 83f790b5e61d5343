#include "gfx/canvas.h"

#include <stdlib.h>
#include <string.h>

bool canvas_init(Canvas *canvas) {
    /* The system gives these pages only as they are touched. */
    *canvas = (Canvas){.marks = malloc(CANVAS_MARK_LIMIT * sizeof(Mark)),
                       .text = malloc(CANVAS_TEXT_LIMIT)};
    return canvas->marks && canvas->text;
}

void canvas_free(Canvas *canvas) {
    free(canvas->marks);
    free(canvas->text);
    *canvas = (Canvas){0};
}

void canvas_begin(Canvas *canvas, int width, int height) {
    canvas->width = width;
    canvas->height = height;
    canvas->overflowed = false;
    canvas_clear(canvas, (Color){0, 0, 0, 255});
}

void canvas_clear(Canvas *canvas, Color color) {
    canvas->background = color;
    canvas->mark_count = canvas->text_size = 0;
}

static void add(Canvas *canvas, Mark mark) {
    if (!canvas->marks || mark.color.a == 0) return;
    if (canvas->mark_count == CANVAS_MARK_LIMIT) {
        canvas->overflowed = true;
    } else {
        canvas->marks[canvas->mark_count++] = mark;
    }
}

void canvas_rect(Canvas *canvas, double x, double y, double w, double h, Color color) {
    /* Cut while still in doubles: a float could not hold the near edge of a huge shape. */
    double left = x > 0 ? x : 0, right = x + w < canvas->width ? x + w : canvas->width;
    double top = y > 0 ? y : 0, bottom = y + h < canvas->height ? y + h : canvas->height;
    if (left >= right || top >= bottom) return;
    add(canvas,
        (Mark){MARK_RECT, color, (float)left, (float)top, .x2 = (float)right, .y2 = (float)bottom});
}

void canvas_frame(Canvas *canvas, double x, double y, double w, double h, double thickness,
                  Color color) {
    double inner = h - 2 * thickness;
    if (inner <= 0 || w <= 2 * thickness) {
        canvas_rect(canvas, x, y, w, h, color);
        return;
    }
    canvas_rect(canvas, x, y, w, thickness, color);
    canvas_rect(canvas, x, y + h - thickness, w, thickness, color);
    canvas_rect(canvas, x, y + thickness, thickness, inner, color);
    canvas_rect(canvas, x + w - thickness, y + thickness, thickness, inner, color);
}

void canvas_ring(Canvas *canvas, double x, double y, double r, double thickness, Color color) {
    if (thickness <= 0 || x + r <= 0 || y + r <= 0) return;
    if (x - r >= canvas->width || y - r >= canvas->height) return;
    add(canvas, (Mark){MARK_CIRCLE, color, (float)x, (float)y, .radius = (float)r,
                       .thickness = thickness < r ? (float)thickness : 0});
}

void canvas_circle(Canvas *canvas, double x, double y, double r, Color color) {
    canvas_ring(canvas, x, y, r, r, color);
}

/* Narrows [*enter, *leave] to where start + t * delta is within [low, high] (Liang and Barsky). */
static bool clip_axis(double start, double delta, double low, double high, double *enter,
                      double *leave) {
    if (delta == 0) return start >= low && start <= high;
    double a = (low - start) / delta, b = (high - start) / delta;
    *enter = fmax(*enter, fmin(a, b));
    *leave = fmin(*leave, fmax(a, b));
    return *enter < *leave;
}

void canvas_line(Canvas *canvas, Vec2 from, Vec2 to, double thickness, Color color) {
    Vec2 delta = vec2_sub(to, from);
    double enter = 0, leave = 1;
    double margin = thickness = fmin(thickness, 2.0 * (canvas->width + canvas->height));
    if (thickness <= 0 ||
        !clip_axis(from.x, delta.x, -margin, canvas->width + margin, &enter, &leave) ||
        !clip_axis(from.y, delta.y, -margin, canvas->height + margin, &enter, &leave)) {
        return;
    }
    to = vec2_add(from, vec2_scale(delta, leave));
    from = vec2_add(from, vec2_scale(delta, enter));
    add(canvas, (Mark){MARK_LINE, color, (float)from.x, (float)from.y, .x2 = (float)to.x,
                       .y2 = (float)to.y, .thickness = (float)thickness});
}

void canvas_text(Canvas *canvas, const char *text, size_t length, Vec2 at, TextStyle style,
                 Color color) {
    if (!canvas->text || at.y >= canvas->height) return;
    if (length > CANVAS_TEXT_LIMIT - canvas->text_size) {
        canvas->overflowed = true;
        return;
    }
    memcpy(canvas->text + canvas->text_size, text, length);
    add(canvas, (Mark){MARK_TEXT, color, (float)at.x, (float)at.y, .style = style,
                       .start = (uint32_t)canvas->text_size, .length = (uint32_t)length});
    canvas->text_size += length;
}
