#include "gfx/canvas.h"

#include <stdlib.h>
#include <string.h>

bool canvas_init(Canvas *canvas) {
    /* The system gives these pages only as they are touched. */
    *canvas = (Canvas){.marks = malloc(CANVAS_MARK_LIMIT * sizeof(Mark)),
                       .points = malloc(CANVAS_POINT_LIMIT * sizeof(Vec2)),
                       .text = malloc(CANVAS_TEXT_LIMIT)};
    return canvas->marks && canvas->points && canvas->text;
}

void canvas_free(Canvas *canvas) {
    free(canvas->marks);
    free(canvas->points);
    free(canvas->text);
    *canvas = (Canvas){0};
}

void canvas_begin(Canvas *canvas, int width, int height) {
    *canvas = (Canvas){width,
                       height,
                       .background = {0, 0, 0, 255},
                       .view = PLAIN_VIEW,
                       .scene_view = PLAIN_VIEW,
                       .clip = {0, 0, width, height},
                       .marks = canvas->marks,
                       .points = canvas->points,
                       .text = canvas->text};
}

static void add(Canvas *canvas, MarkKind kind, Mark mark) {
    if (!canvas->marks || (mark.color.a == 0 && kind != MARK_CLIP)) return;
    if (canvas->mark_count == CANVAS_MARK_LIMIT) {
        canvas->overflowed = true;
        return;
    }
    mark.kind = (uint8_t)kind;
    mark.blend = (uint8_t)canvas->blend;
    canvas->marks[canvas->mark_count++] = mark;
}

static void add_area(Canvas *canvas, MarkKind kind, Area area, Color color) {
    add(canvas, kind,
        (Mark){.color = color,
               .x = (float)area.left,
               .y = (float)area.top,
               .x2 = (float)area.right,
               .y2 = (float)area.bottom});
}

static Area overlap(Area a, Area b) {
    return (Area){a.left > b.left ? a.left : b.left, a.top > b.top ? a.top : b.top,
                  a.right < b.right ? a.right : b.right, a.bottom < b.bottom ? a.bottom : b.bottom};
}

static bool is_empty(Area area) {
    return area.left >= area.right || area.top >= area.bottom;
}

static bool shows(const Canvas *canvas, Area area) {
    return !is_empty(overlap(area, canvas->clip));
}

void canvas_clear(Canvas *canvas, Color color) {
    Area clip = canvas->clip;
    if (clip.right - clip.left == canvas->width && clip.bottom - clip.top == canvas->height) {
        canvas->background = color;
        canvas->mark_count = canvas->point_count = canvas->text_size = canvas->view_start = 0;
        return;
    }
    Blend blend = canvas->blend;
    canvas->blend = BLEND_ALPHA;
    add_area(canvas, MARK_RECT, clip, (Color){color.r, color.g, color.b, 255});
    canvas->blend = blend;
}

void canvas_look(Canvas *canvas, View view) {
    View last = canvas->view;
    size_t drawn = canvas->mark_count - canvas->view_start;
    if ((last.corner.x != 0 || last.corner.y != 0 || last.zoom != 1) &&
        drawn >= canvas->scene_marks) {
        canvas->scene_view = last;
        canvas->scene_marks = drawn;
    }
    canvas->view = view;
    canvas->view_start = canvas->mark_count;
}

void canvas_clip(Canvas *canvas, Area area) {
    canvas->clip = overlap(area, (Area){0, 0, canvas->width, canvas->height});
    if (is_empty(canvas->clip)) canvas->clip = (Area){0};
    add_area(canvas, MARK_CLIP, canvas->clip, (Color){0});
}

Area canvas_visible(const Canvas *canvas) {
    Vec2 near = view_to_world(canvas->view, (Vec2){canvas->clip.left, canvas->clip.top});
    Vec2 far = view_to_world(canvas->view, (Vec2){canvas->clip.right, canvas->clip.bottom});
    return (Area){near.x, near.y, far.x, far.y};
}

void canvas_rect(Canvas *canvas, double x, double y, double w, double h, Color color) {
    Vec2 near = view_to_canvas(canvas->view, (Vec2){x, y});
    Vec2 far = view_to_canvas(canvas->view, (Vec2){x + w, y + h});
    /* Cut while still in doubles: a float could not hold the near edge of a huge shape. */
    Area area = overlap((Area){near.x, near.y, far.x, far.y}, canvas->clip);
    if (!is_empty(area)) add_area(canvas, MARK_RECT, area, color);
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
    Vec2 at = view_to_canvas(canvas->view, (Vec2){x, y});
    double radius = r * canvas->view.zoom;
    Area around = {at.x - radius, at.y - radius, at.x + radius, at.y + radius};
    if (thickness <= 0 || !shows(canvas, around)) return;
    add(canvas, MARK_CIRCLE,
        (Mark){.color = color,
               .x = (float)at.x,
               .y = (float)at.y,
               .radius = (float)radius,
               .thickness = thickness < r ? (float)(thickness * canvas->view.zoom) : 0});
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
    from = view_to_canvas(canvas->view, from);
    Vec2 delta = vec2_sub(view_to_canvas(canvas->view, to), from);
    double enter = 0, leave = 1;
    double margin = fmin(thickness * canvas->view.zoom, 2.0 * (canvas->width + canvas->height));
    if (margin <= 0 ||
        !clip_axis(from.x, delta.x, -margin, canvas->width + margin, &enter, &leave) ||
        !clip_axis(from.y, delta.y, -margin, canvas->height + margin, &enter, &leave)) {
        return;
    }
    to = vec2_add(from, vec2_scale(delta, leave));
    from = vec2_add(from, vec2_scale(delta, enter));
    add(canvas, MARK_LINE,
        (Mark){.color = color,
               .x = (float)from.x,
               .y = (float)from.y,
               .x2 = (float)to.x,
               .y2 = (float)to.y,
               .thickness = (float)margin});
}

static void fill_polygon(Canvas *canvas, const Vec2 *points, int count, Color color) {
    if ((size_t)count > CANVAS_POINT_LIMIT - canvas->point_count) {
        canvas->overflowed = true;
        return;
    }
    Vec2 *kept = canvas->points + canvas->point_count;
    Area around = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (int i = 0; i < count; i++) {
        kept[i] = view_to_canvas(canvas->view, points[i]);
        around = area_including(around, kept[i]);
    }
    if (!shows(canvas, around)) return;
    add(canvas, MARK_POLYGON,
        (Mark){.color = color, .start = (uint32_t)canvas->point_count, .length = (uint32_t)count});
    canvas->point_count += (size_t)count;
}

/* Fills an outline as one path, so that no pixel is blended twice. The path winds round each edge
 * in turn, and comes back by the way it went, which encloses nothing. False if it would be too
 * long. */
static bool fill_outline(Canvas *canvas, const Vec2 *points, int count, double radius,
                         Color color) {
    enum { MOST_CAP_POINTS = 9 };
    int cap = (int)fmin(POLYGON_MOST_POINTS / (2.0 * count) - 1, MOST_CAP_POINTS);
    if (cap < 3) return false;
    Vec2 path[POLYGON_MOST_POINTS];
    int loop = 2 * cap + 1, length = 0;
    for (int i = 0; i < count; i++) {
        Vec2 ends[] = {points[(i + 1) % count], points[i]};
        double angle = atan2(ends[0].y - ends[1].y, ends[0].x - ends[1].x) - PI / 2;
        for (int j = 0; j < loop; j++) {
            int end = j / cap % 2;
            double turn = angle + PI * (end + j % cap / (cap - 1.0));
            path[length++] = vec2_add(ends[end], vec2_scale((Vec2){cos(turn), sin(turn)}, radius));
        }
    }
    for (int start = length - loop; start >= 0; start -= loop) path[length++] = path[start];
    fill_polygon(canvas, path, length, color);
    return true;
}

void canvas_polygon(Canvas *canvas, const Vec2 *points, int count, double thickness, Color color) {
    if (!canvas->points || count > POLYGON_MOST_POINTS) return;
    if (thickness == 0) fill_polygon(canvas, points, count, color);
    bool joined = thickness * canvas->view.zoom > 2;
    if (joined && color.a < 255 && fill_outline(canvas, points, count, thickness / 2, color))
        return;
    for (int i = 0; thickness > 0 && i < count; i++) {
        canvas_line(canvas, points[i], points[(i + 1) % count], thickness, color);
        if (joined) canvas_circle(canvas, points[i].x, points[i].y, thickness / 2, color);
    }
}

void canvas_text(Canvas *canvas, const char *text, size_t length, Vec2 at, TextStyle style,
                 Color color) {
    at = view_to_canvas(canvas->view, at);
    if (!canvas->text || at.y >= canvas->clip.bottom) return;
    if (length > CANVAS_TEXT_LIMIT - canvas->text_size) {
        canvas->overflowed = true;
        return;
    }
    style.size *= (float)canvas->view.zoom;
    style.width *= (float)canvas->view.zoom;
    memcpy(canvas->text + canvas->text_size, text, length);
    add(canvas, MARK_TEXT,
        (Mark){.color = color,
               .x = (float)at.x,
               .y = (float)at.y,
               .style = style,
               .start = (uint32_t)canvas->text_size,
               .length = (uint32_t)length});
    canvas->text_size += length;
}

void canvas_image(Canvas *canvas, const Picture *picture, Color tint) {
    Vec2 at = view_to_canvas(canvas->view, picture->origin);
    Vec2 right = vec2_scale(picture->right, canvas->view.zoom);
    Vec2 down = vec2_scale(picture->down, canvas->view.zoom);
    Area around = area_including((Area){at.x, at.y, at.x, at.y}, vec2_add(at, right));
    around = area_including(area_including(around, vec2_add(at, down)),
                            vec2_add(at, vec2_add(right, down)));
    int far = (picture->x + picture->w) | (picture->y + picture->h);
    if (picture->w <= 0 || picture->h <= 0 || (picture->x | picture->y) < 0 || far > UINT16_MAX ||
        !shows(canvas, around)) {
        return;
    }
    add(canvas, MARK_IMAGE,
        (Mark){.color = tint,
               .x = (float)at.x,
               .y = (float)at.y,
               .image = picture->image,
               .region = {(uint16_t)picture->x, (uint16_t)picture->y, (uint16_t)picture->w,
                          (uint16_t)picture->h},
               .right = {(float)right.x, (float)right.y},
               .down = {(float)down.x, (float)down.y}});
}
