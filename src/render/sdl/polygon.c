#include "render/sdl/polygon.h"

#include <string.h>

#define MOST_FAN_POINTS 16
#define FURTHEST_FAN_POINT 1e4 /* Beyond it, floats are too coarse. */
#define SAMPLES_IN_A_ROW 4
#define WIDEST_ROW 16384

/* A graphics card takes a small convex polygon as a fan, with a fringe that fades to clear. */
static bool paint_fan(const Target *target, const Vec2 *points, int count, Color color) {
    if (count > MOST_FAN_POINTS) return false;
    Vec2 normals[MOST_FAN_POINTS];
    double turning = vec2_cross(vec2_sub(points[1], points[0]), vec2_sub(points[2], points[1]));
    for (int i = 0; i < count; i++) {
        Vec2 edge = vec2_sub(points[(i + 1) % count], points[i]);
        double length = vec2_length(edge), depth = 0;
        if (length < 0.5 || fabs(points[i].x) + fabs(points[i].y) > FURTHEST_FAN_POINT)
            return false;
        normals[i] = vec2_scale((Vec2){edge.y, -edge.x}, (turning > 0 ? 1 : -1) / length);
        for (int j = 0; j < count; j++) {
            double beyond = vec2_dot(vec2_sub(points[j], points[i]), normals[i]);
            if (beyond > 1e-6) return false;
            depth = fmax(depth, -beyond);
        }
        if (depth < 0.999) return false;
    }
    SDL_FPoint inner[MOST_FAN_POINTS], outer[MOST_FAN_POINTS];
    for (int i = 0; i < count; i++) {
        Vec2 before = normals[(i + count - 1) % count];
        double sharpness = fmax(1 + vec2_dot(before, normals[i]), 0.25);
        Vec2 mitre = vec2_scale(vec2_add(before, normals[i]), 0.5 / sharpness);
        inner[i] = point_of(vec2_sub(points[i], mitre));
        outer[i] = point_of(vec2_add(points[i], mitre));
    }
    for (int i = 1; i + 1 < count; i += 2) {
        SDL_FPoint quad[] = {inner[0], inner[i], inner[i + 1], inner[SDL_min(i + 2, count - 1)]};
        batch_quad(target->batch, quad, color, false);
    }
    for (int i = 0; i < count; i++) {
        int next = (i + 1) % count;
        SDL_FPoint quad[] = {inner[i], inner[next], outer[next], outer[i]};
        batch_quad(target->batch, quad, color, true);
    }
    return true;
}

/* One row of pixels. How much of each is covered is the running sum of `steps`. */
typedef struct Row {
    float steps[WIDEST_ROW + 2];
    int first, last; /* The steps that are not zero lie within these. */
    float width;
} Row;

static void add_step(Row *row, double at, float height) {
    float x = clamp((float)at, 0, row->width);
    int pixel = (int)x;
    row->steps[pixel] += height * ((float)pixel + 1 - x);
    row->steps[pixel + 1] += height * (x - (float)pixel);
    row->first = SDL_min(row->first, pixel);
    row->last = SDL_max(row->last, pixel + 1);
}

/* Adds where the line at height `y` is inside the polygon, by the non-zero winding rule. */
static void sample(Row *row, const Vec2 *points, int count, double y, float share) {
    struct {
        double x;
        int way;
    } crossings[POLYGON_MOST_POINTS];
    int found = 0;
    for (int i = 0, before = count - 1; i < count; before = i++) {
        Vec2 a = points[before], b = points[i];
        if ((a.y <= y) == (b.y <= y)) continue;
        double x = a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x);
        int at = found++;
        for (; at > 0 && crossings[at - 1].x > x; at--) crossings[at] = crossings[at - 1];
        crossings[at].x = x;
        crossings[at].way = a.y < b.y ? 1 : -1;
    }
    for (int i = 0, winding = 0; i < found; i++) {
        if (winding == 0) add_step(row, crossings[i].x, share);
        winding += crossings[i].way;
        if (winding == 0) add_step(row, crossings[i].x, -share);
    }
}

/* Paints each run of equal cover as one rect, and leaves the row empty. */
static void paint_row(const Target *target, Row *row, float y, Color color) {
    float cover = 0;
    Color run = {color.r, color.g, color.b, 0};
    for (int x = row->first, start = x; x <= row->last; x++) {
        if (row->steps[x] == 0) continue;
        cover += row->steps[x];
        row->steps[x] = 0;
        float share = clamp(cover, 0, 1);
        uint8_t alpha =
            (uint8_t)nearest((float)color.a * (target->hard_edges ? nearest(share) : share));
        if (alpha == run.a) continue;
        if (run.a) batch_rect(target->batch, (float)start, y, (float)x, y + 1, run);
        run.a = alpha;
        start = x;
    }
}

/* It costs only what shows of the polygon. SDL's software triangles would have whole corners and
 * jagged edges, and lose a thin line. */
static void paint_rows(const Target *target, const Vec2 *points, int count, Color color) {
    Area around = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (int i = 0; i < count; i++) around = area_including(around, points[i]);
    Row row;
    row.width = fminf(target->width, WIDEST_ROW);
    int left = (int)clamp((float)around.left - 1, 0, row.width);
    int right = (int)clamp((float)around.right + 1, 0, row.width);
    memset(row.steps + left, 0, (size_t)(right - left + 2) * sizeof(float));
    int samples = target->hard_edges ? 1 : SAMPLES_IN_A_ROW;
    int end = (int)clamp((float)around.bottom + 1, 0, target->height);
    for (int y = (int)clamp((float)around.top, 0, target->height); y < end; y++) {
        row.first = WIDEST_ROW + 1;
        row.last = 0;
        for (int i = 0; i < samples; i++)
            sample(&row, points, count, y + (i + 0.5) / samples, 1 / (float)samples);
        paint_row(target, &row, (float)y, color);
    }
}

void paint_polygon(const Target *target, const Vec2 *points, int count, Color color) {
    if (count < 3) return;
    Vec2 scaled[POLYGON_MOST_POINTS];
    for (int i = 0; i < count; i++) scaled[i] = vec2_scale(points[i], target->scale);
    if (target->batch->software || target->hard_edges || !paint_fan(target, scaled, count, color))
        paint_rows(target, scaled, count, color);
}
