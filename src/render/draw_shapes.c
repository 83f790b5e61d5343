/* Records shapes in a draw list. Each becomes the simplest command that the transform allows: a
 * circle stays a circle under a camera, and becomes a polygon when it is stretched. */
#include "render/draw_list.h"
#include "render/path.h"

#include <string.h>

/* A box that reaches further than this is cut into a polygon, whose points are doubles. */
#define LARGEST_BOX 1e5

static Path new_path(const DrawList *draw_list, Vec2 *points) {
    return (Path){points, 0, draw_list->transform, draw_list->scale};
}

static bool wanted(const DrawList *draw_list, Area in_world, Color color) {
    return color.a && draw_list_shows(draw_list, transform_area(&draw_list->transform, in_world));
}

static void add_path(DrawList *draw_list, const Path *path, Color color) {
    size_t size = path->count * sizeof(Vec2);
    void *record = draw_list_add_record(draw_list, DRAW_POLYGON, color, size);
    if (record) memcpy(record, path->points, size);
}

void draw_list_rect(DrawList *draw_list, double x, double y, double w, double h, Color color) {
    if (!(w > 0 && h > 0) || !color.a) return;
    if (!draw_list->upright) {
        draw_list_rounded_rect(draw_list, (Area){x, y, x + w, y + h}, 0, INFINITY, color);
        return;
    }
    Vec2 near = transform_point(&draw_list->transform, (Vec2){x, y});
    Vec2 far = transform_point(&draw_list->transform, (Vec2){x + w, y + h});
    /* Cut while still in doubles: a float could not hold the near edge of a huge shape. */
    Area area =
        area_overlap(area_including((Area){near.x, near.y, near.x, near.y}, far), draw_list->clip);
    DrawCommand *command = area_is_empty(area) ? NULL : draw_list_add(draw_list, DRAW_RECT, color);
    if (!command) return;
    command->x = (float)area.left;
    command->y = (float)area.top;
    command->x2 = (float)area.right;
    command->y2 = (float)area.bottom;
}

void draw_list_frame(DrawList *draw_list, double x, double y, double w, double h, double thickness,
                     Color color) {
    double inner = h - 2 * thickness;
    if (thickness <= 0) return;
    if (inner <= 0 || w <= 2 * thickness) {
        draw_list_rect(draw_list, x, y, w, h, color);
    } else if (!draw_list->upright) {
        draw_list_rounded_rect(draw_list, (Area){x, y, x + w, y + h}, 0, thickness, color);
    } else {
        draw_list_rect(draw_list, x, y, w, thickness, color);
        draw_list_rect(draw_list, x, y + h - thickness, w, thickness, color);
        draw_list_rect(draw_list, x, y + thickness, thickness, inner, color);
        draw_list_rect(draw_list, x + w - thickness, y + thickness, thickness, inner, color);
    }
}

void draw_list_rounded_rect(DrawList *draw_list, Area area, double radius, double thickness,
                            Color color) {
    if (area_is_empty(area) || thickness <= 0 || !wanted(draw_list, area, color)) return;
    Vec2 half = {(area.right - area.left) / 2, (area.bottom - area.top) / 2};
    double narrow = fmin(half.x, half.y), scale = draw_list->scale;
    radius = fmin(fmax(radius, 0), narrow);
    if (!draw_list->keeps_shapes || (half.x + half.y) * scale > LARGEST_BOX) {
        Vec2 points[PATH_MOST_SHAPE_POINTS];
        Path path = new_path(draw_list, points);
        path_rounded_rect(&path, area, radius, thickness);
        add_path(draw_list, &path, color);
        return;
    }
    DrawCommand *command = draw_list_add(draw_list, DRAW_BOX, color);
    if (!command) return;
    const Transform *transform = &draw_list->transform;
    Vec2 centre = transform_point(transform, (Vec2){area.left + half.x, area.top + half.y});
    command->x = (float)centre.x;
    command->y = (float)centre.y;
    command->right[0] = (float)(transform->right.x * half.x);
    command->right[1] = (float)(transform->right.y * half.x);
    command->down[0] = (float)(transform->down.x * half.y);
    command->down[1] = (float)(transform->down.y * half.y);
    command->radius = (float)(radius * scale);
    command->thickness = thickness < narrow ? (float)(thickness * scale) : 0;
}

void draw_list_ring(DrawList *draw_list, double x, double y, double r, double thickness,
                    Color color) {
    if (!(r > 0 && thickness > 0) || !color.a) return;
    if (!draw_list->keeps_shapes) {
        draw_list_ellipse(draw_list, (Vec2){x, y}, (Vec2){r, r}, thickness, color);
        return;
    }
    Vec2 at = transform_point(&draw_list->transform, (Vec2){x, y});
    double radius = r * draw_list->scale;
    Area around = {at.x - radius, at.y - radius, at.x + radius, at.y + radius};
    DrawCommand *command =
        draw_list_shows(draw_list, around) ? draw_list_add(draw_list, DRAW_CIRCLE, color) : NULL;
    if (!command) return;
    command->x = (float)at.x;
    command->y = (float)at.y;
    command->radius = (float)radius;
    command->thickness = thickness < r ? (float)(thickness * draw_list->scale) : 0;
}

void draw_list_circle(DrawList *draw_list, double x, double y, double r, Color color) {
    draw_list_ring(draw_list, x, y, r, r, color);
}

void draw_list_ellipse(DrawList *draw_list, Vec2 centre, Vec2 radii, double thickness,
                       Color color) {
    Area around = {centre.x - radii.x, centre.y - radii.y, centre.x + radii.x, centre.y + radii.y};
    if (area_is_empty(around) || thickness <= 0 || !wanted(draw_list, around, color)) return;
    Vec2 points[PATH_MOST_SHAPE_POINTS];
    Path path = new_path(draw_list, points);
    path_ellipse(&path, centre, radii, thickness);
    add_path(draw_list, &path, color);
}

void draw_list_arc(DrawList *draw_list, Vec2 centre, double radius, double from_angle,
                   double to_angle, double thickness, Color color) {
    double sweep = to_angle - from_angle;
    if (fabs(sweep) >= 2 * PI) {
        draw_list_ring(draw_list, centre.x, centre.y, radius, thickness, color);
        return;
    }
    Area around = {centre.x - radius, centre.y - radius, centre.x + radius, centre.y + radius};
    if (radius <= 0 || thickness <= 0 || sweep == 0 || !wanted(draw_list, around, color)) return;
    Vec2 points[PATH_MOST_SHAPE_POINTS];
    Path path = new_path(draw_list, points);
    path_arc(&path, centre, radius, from_angle, sweep, thickness);
    add_path(draw_list, &path, color);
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
    if (thickness <= 0 || !color.a || !vec2_differ(from, to)) return;
    if (!draw_list->keeps_shapes) {
        Vec2 along = vec2_sub(to, from);
        Vec2 side = vec2_scale((Vec2){-along.y, along.x}, thickness / 2 / vec2_length(along));
        Vec2 corners[] = {vec2_add(from, side), vec2_add(to, side), vec2_sub(to, side),
                          vec2_sub(from, side)};
        draw_list_polygon(draw_list, corners, 4, 0, color);
        return;
    }
    from = transform_point(&draw_list->transform, from);
    Vec2 delta = vec2_sub(transform_point(&draw_list->transform, to), from);
    double enter = 0, leave = 1;
    double margin =
        fmin(thickness * draw_list->scale, 2.0 * (draw_list->width + draw_list->height));
    if (margin <= 0 ||
        !clip_axis(from.x, delta.x, -margin, draw_list->width + margin, &enter, &leave) ||
        !clip_axis(from.y, delta.y, -margin, draw_list->height + margin, &enter, &leave)) {
        return;
    }
    DrawCommand *command = draw_list_add(draw_list, DRAW_LINE, color);
    if (!command) return;
    command->x = (float)(from.x + delta.x * enter);
    command->y = (float)(from.y + delta.y * enter);
    command->x2 = (float)(from.x + delta.x * leave);
    command->y2 = (float)(from.y + delta.y * leave);
    command->thickness = (float)margin;
}

/* Whether a shape within `margin` of these points is to be recorded. If so, they count towards the
 * frame's limit. */
static bool admit_points(DrawList *draw_list, const Vec2 *points, int count, double margin,
                         Color color) {
    Area around = NO_AREA;
    for (int i = 0; i < count; i++) around = area_including(around, points[i]);
    around = (Area){around.left - margin, around.top - margin, around.right + margin,
                    around.bottom + margin};
    if (count < 1 || !wanted(draw_list, around, color)) return false;
    draw_list->point_count += (size_t)count;
    if (draw_list->point_count > DRAW_LIST_POINT_LIMIT) draw_list->overflowed = true;
    return !draw_list->overflowed;
}

void draw_list_polyline(DrawList *draw_list, const Vec2 *points, int count, bool closed,
                        double thickness, Color color) {
    if (thickness <= 0 || draw_list->scale == 0) return;
    double radius = fmax(thickness, 1 / draw_list->scale) / 2; /* No thinner than a pixel. */
    if (!admit_points(draw_list, points, count, radius, color)) return;
    Path path = new_path(draw_list, NULL);
    path_stroke(&path, points, count, closed, radius);
    Vec2 *record = draw_list_add_record(draw_list, DRAW_POLYGON, color, path.count * sizeof(Vec2));
    if (!record) return;
    path = new_path(draw_list, record);
    path_stroke(&path, points, count, closed, radius);
}

void draw_list_polygon(DrawList *draw_list, const Vec2 *points, int count, double thickness,
                       Color color) {
    if (thickness == 0 && admit_points(draw_list, points, count, 0, color)) {
        Vec2 *record =
            draw_list_add_record(draw_list, DRAW_POLYGON, color, (size_t)count * sizeof(Vec2));
        for (int i = 0; record && i < count; i++)
            record[i] = transform_point(&draw_list->transform, points[i]);
    }
    if (thickness <= 0) return;
    /* Separate lines are quicker than a path. They do where no overlap between them can show. */
    bool joined = thickness * draw_list->scale > 2;
    if (joined && color.a < 255) {
        draw_list_polyline(draw_list, points, count, true, thickness, color);
        return;
    }
    for (int i = 0; i < count; i++) {
        draw_list_line(draw_list, points[i], points[(i + 1) % count], thickness, color);
        if (joined) draw_list_circle(draw_list, points[i].x, points[i].y, thickness / 2, color);
    }
}
