#include "render/draw_list.h"

#include <stdlib.h>
#include <string.h>

bool draw_list_init(DrawList *draw_list) {
    /* The system gives these pages only as they are touched. */
    *draw_list = (DrawList){.commands = malloc(DRAW_LIST_COMMAND_LIMIT * sizeof(DrawCommand)),
                            .points = malloc(DRAW_LIST_POINT_LIMIT * sizeof(Vec2)),
                            .text = malloc(DRAW_LIST_TEXT_LIMIT)};
    return draw_list->commands && draw_list->points && draw_list->text;
}

void draw_list_free(DrawList *draw_list) {
    free(draw_list->commands);
    free(draw_list->points);
    free(draw_list->text);
    *draw_list = (DrawList){0};
}

void draw_list_begin(DrawList *draw_list, int width, int height) {
    *draw_list = (DrawList){width,
                            height,
                            .background = {0, 0, 0, 255},
                            .view = PLAIN_VIEW,
                            .scene_view = PLAIN_VIEW,
                            .clip = {0, 0, width, height},
                            .commands = draw_list->commands,
                            .points = draw_list->points,
                            .text = draw_list->text};
}

static void add(DrawList *draw_list, DrawKind kind, DrawCommand command) {
    if (!draw_list->commands || (command.color.a == 0 && kind != DRAW_CLIP)) return;
    if (draw_list->command_count == DRAW_LIST_COMMAND_LIMIT) {
        draw_list->overflowed = true;
        return;
    }
    command.kind = (uint8_t)kind;
    command.blend = (uint8_t)draw_list->blend;
    draw_list->commands[draw_list->command_count++] = command;
}

static void add_area(DrawList *draw_list, DrawKind kind, Area area, Color color) {
    add(draw_list, kind,
        (DrawCommand){.color = color,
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

static bool shows(const DrawList *draw_list, Area area) {
    return !is_empty(overlap(area, draw_list->clip));
}

void draw_list_clear(DrawList *draw_list, Color color) {
    Area clip = draw_list->clip;
    if (clip.right - clip.left == draw_list->width && clip.bottom - clip.top == draw_list->height) {
        draw_list->background = color;
        draw_list->command_count = draw_list->point_count = draw_list->text_size =
            draw_list->view_start = 0;
        return;
    }
    Blend blend = draw_list->blend;
    draw_list->blend = BLEND_ALPHA;
    add_area(draw_list, DRAW_RECT, clip, (Color){color.r, color.g, color.b, 255});
    draw_list->blend = blend;
}

void draw_list_look(DrawList *draw_list, View view) {
    View last = draw_list->view;
    size_t drawn = draw_list->command_count - draw_list->view_start;
    if ((last.corner.x != 0 || last.corner.y != 0 || last.zoom != 1) &&
        drawn >= draw_list->scene_commands) {
        draw_list->scene_view = last;
        draw_list->scene_commands = drawn;
    }
    draw_list->view = view;
    draw_list->view_start = draw_list->command_count;
}

void draw_list_clip(DrawList *draw_list, Area area) {
    draw_list->clip = overlap(area, (Area){0, 0, draw_list->width, draw_list->height});
    if (is_empty(draw_list->clip)) draw_list->clip = (Area){0};
    add_area(draw_list, DRAW_CLIP, draw_list->clip, (Color){0});
}

Area draw_list_visible(const DrawList *draw_list) {
    Vec2 near = view_to_world(draw_list->view, (Vec2){draw_list->clip.left, draw_list->clip.top});
    Vec2 far =
        view_to_world(draw_list->view, (Vec2){draw_list->clip.right, draw_list->clip.bottom});
    return (Area){near.x, near.y, far.x, far.y};
}

void draw_list_rect(DrawList *draw_list, double x, double y, double w, double h, Color color) {
    Vec2 near = view_to_canvas(draw_list->view, (Vec2){x, y});
    Vec2 far = view_to_canvas(draw_list->view, (Vec2){x + w, y + h});
    /* Cut while still in doubles: a float could not hold the near edge of a huge shape. */
    Area area = overlap((Area){near.x, near.y, far.x, far.y}, draw_list->clip);
    if (!is_empty(area)) add_area(draw_list, DRAW_RECT, area, color);
}

void draw_list_frame(DrawList *draw_list, double x, double y, double w, double h, double thickness,
                     Color color) {
    double inner = h - 2 * thickness;
    if (inner <= 0 || w <= 2 * thickness) {
        draw_list_rect(draw_list, x, y, w, h, color);
        return;
    }
    draw_list_rect(draw_list, x, y, w, thickness, color);
    draw_list_rect(draw_list, x, y + h - thickness, w, thickness, color);
    draw_list_rect(draw_list, x, y + thickness, thickness, inner, color);
    draw_list_rect(draw_list, x + w - thickness, y + thickness, thickness, inner, color);
}

void draw_list_ring(DrawList *draw_list, double x, double y, double r, double thickness,
                    Color color) {
    Vec2 at = view_to_canvas(draw_list->view, (Vec2){x, y});
    double radius = r * draw_list->view.zoom;
    Area around = {at.x - radius, at.y - radius, at.x + radius, at.y + radius};
    if (thickness <= 0 || !shows(draw_list, around)) return;
    add(draw_list, DRAW_CIRCLE,
        (DrawCommand){.color = color,
                      .x = (float)at.x,
                      .y = (float)at.y,
                      .radius = (float)radius,
                      .thickness = thickness < r ? (float)(thickness * draw_list->view.zoom) : 0});
}

void draw_list_circle(DrawList *draw_list, double x, double y, double r, Color color) {
    draw_list_ring(draw_list, x, y, r, r, color);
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

void draw_list_line(DrawList *draw_list, Vec2 from, Vec2 to, double thickness, Color color) {
    from = view_to_canvas(draw_list->view, from);
    Vec2 delta = vec2_sub(view_to_canvas(draw_list->view, to), from);
    double enter = 0, leave = 1;
    double margin =
        fmin(thickness * draw_list->view.zoom, 2.0 * (draw_list->width + draw_list->height));
    if (margin <= 0 ||
        !clip_axis(from.x, delta.x, -margin, draw_list->width + margin, &enter, &leave) ||
        !clip_axis(from.y, delta.y, -margin, draw_list->height + margin, &enter, &leave)) {
        return;
    }
    to = vec2_add(from, vec2_scale(delta, leave));
    from = vec2_add(from, vec2_scale(delta, enter));
    add(draw_list, DRAW_LINE,
        (DrawCommand){.color = color,
                      .x = (float)from.x,
                      .y = (float)from.y,
                      .x2 = (float)to.x,
                      .y2 = (float)to.y,
                      .thickness = (float)margin});
}

static void fill_polygon(DrawList *draw_list, const Vec2 *points, int count, Color color) {
    if ((size_t)count > DRAW_LIST_POINT_LIMIT - draw_list->point_count) {
        draw_list->overflowed = true;
        return;
    }
    Vec2 *kept = draw_list->points + draw_list->point_count;
    Area around = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (int i = 0; i < count; i++) {
        kept[i] = view_to_canvas(draw_list->view, points[i]);
        around = area_including(around, kept[i]);
    }
    if (!shows(draw_list, around)) return;
    add(draw_list, DRAW_POLYGON,
        (DrawCommand){
            .color = color, .start = (uint32_t)draw_list->point_count, .length = (uint32_t)count});
    draw_list->point_count += (size_t)count;
}

/* Fills an outline as one path, so that no pixel is blended twice. The path winds round each edge
 * in turn, and comes back by the way it went, which encloses nothing. False if it would be too
 * long. */
static bool fill_outline(DrawList *draw_list, const Vec2 *points, int count, double radius,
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
    fill_polygon(draw_list, path, length, color);
    return true;
}

void draw_list_polygon(DrawList *draw_list, const Vec2 *points, int count, double thickness,
                       Color color) {
    if (!draw_list->points || count > POLYGON_MOST_POINTS) return;
    if (thickness == 0) fill_polygon(draw_list, points, count, color);
    bool joined = thickness * draw_list->view.zoom > 2;
    if (joined && color.a < 255 && fill_outline(draw_list, points, count, thickness / 2, color))
        return;
    for (int i = 0; thickness > 0 && i < count; i++) {
        draw_list_line(draw_list, points[i], points[(i + 1) % count], thickness, color);
        if (joined) draw_list_circle(draw_list, points[i].x, points[i].y, thickness / 2, color);
    }
}

void draw_list_text(DrawList *draw_list, const char *text, size_t length, Vec2 at, TextStyle style,
                    Color color) {
    at = view_to_canvas(draw_list->view, at);
    if (!draw_list->text || at.y >= draw_list->clip.bottom) return;
    if (length > DRAW_LIST_TEXT_LIMIT - draw_list->text_size) {
        draw_list->overflowed = true;
        return;
    }
    style.size *= (float)draw_list->view.zoom;
    style.width *= (float)draw_list->view.zoom;
    memcpy(draw_list->text + draw_list->text_size, text, length);
    add(draw_list, DRAW_TEXT,
        (DrawCommand){.color = color,
                      .x = (float)at.x,
                      .y = (float)at.y,
                      .style = style,
                      .start = (uint32_t)draw_list->text_size,
                      .length = (uint32_t)length});
    draw_list->text_size += length;
}

void draw_list_image(DrawList *draw_list, const Picture *picture, Color tint) {
    Vec2 at = view_to_canvas(draw_list->view, picture->origin);
    Vec2 right = vec2_scale(picture->right, draw_list->view.zoom);
    Vec2 down = vec2_scale(picture->down, draw_list->view.zoom);
    Area around = area_including((Area){at.x, at.y, at.x, at.y}, vec2_add(at, right));
    around = area_including(area_including(around, vec2_add(at, down)),
                            vec2_add(at, vec2_add(right, down)));
    int far = (picture->x + picture->w) | (picture->y + picture->h);
    if (picture->w <= 0 || picture->h <= 0 || (picture->x | picture->y) < 0 || far > UINT16_MAX ||
        !shows(draw_list, around)) {
        return;
    }
    add(draw_list, DRAW_IMAGE,
        (DrawCommand){.color = tint,
                      .x = (float)at.x,
                      .y = (float)at.y,
                      .image = picture->image,
                      .region = {(uint16_t)picture->x, (uint16_t)picture->y, (uint16_t)picture->w,
                                 (uint16_t)picture->h},
                      .right = {(float)right.x, (float)right.y},
                      .down = {(float)down.x, (float)down.y}});
}
