#include "render/sdl/shapes.h"

#include "render/sdl/polygon.h"

/* Up to this radius in output pixels, a circle is one quad that shows a cached picture. */
#define LARGEST_CACHED_RADIUS 128
#define DISC_SIDE (2 * LARGEST_CACHED_RADIUS + 2)
#define STEPS_IN_A_PIXEL 4

void paint_rect(const Target *target, const DrawCommand *command) {
    float scale = target->scale, left = nearest(command->x * scale),
          top = nearest(command->y * scale);
    float right = nearest(command->x2 * scale), bottom = nearest(command->y2 * scale);
    /* A thin outline must not vanish in a small window. */
    if (right == left && command->x2 - command->x >= 0.99F) right++;
    if (bottom == top && command->y2 - command->y >= 0.99F) bottom++;
    batch_rect(target->batch, left, top, right, bottom, command->color);
}

static const Sprite *disc_sprite(const Target *target, float radius, float thickness) {
    uint64_t radius_steps = (uint64_t)nearest(radius * STEPS_IN_A_PIXEL);
    uint64_t thickness_steps = (uint64_t)ceilf(thickness * STEPS_IN_A_PIXEL);
    uint64_t key =
        1 | (uint64_t)target->hard_edges << 1 | radius_steps << 8 | thickness_steps << 24;
    const Sprite *cached = atlas_find(target->atlas, key);
    if (cached) return cached;

    radius = (float)radius_steps / STEPS_IN_A_PIXEL;
    float hole = thickness_steps ? radius - (float)thickness_steps / STEPS_IN_A_PIXEL : -1;
    int half = (int)ceilf(radius + 0.25F), side = 2 * half;
    uint8_t coverage[DISC_SIDE * DISC_SIDE];
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            float dx = (float)(x - half) + 0.5F, dy = (float)(y - half) + 0.5F;
            float distance = sqrtf(dx * dx + dy * dy);
            float share =
                clamp(radius - distance + 0.5F, 0, 1) - clamp(hole - distance + 0.5F, 0, 1);
            coverage[y * side + x] = (uint8_t)(255 * (target->hard_edges ? nearest(share) : share));
        }
    }
    Sprite sprite = {key, {.w = side, .h = side}, .left = (float)-half, .top = (float)-half};
    return atlas_add(target->atlas, sprite, coverage);
}

static void paint_pixel(const Target *target, float x, float y, float share, Color color) {
    color.a = (uint8_t)((float)color.a * (target->hard_edges ? nearest(share) : share));
    if (color.a) batch_rect(target->batch, x, y, x + 1, y + 1, color);
}

/* A row of pixels, whose two ends are covered in part. */
static void paint_span(const Target *target, double from, double to, float y, Color color) {
    float left = clamp((float)from, 0, target->width), right = clamp((float)to, 0, target->width);
    float first = ceilf(left), last = floorf(right);
    if (first > last) {
        paint_pixel(target, last, y, right - left, color);
        return;
    }
    paint_pixel(target, first - 1, y, first - left, color);
    batch_rect(target->batch, first, y, last, y + 1, color);
    paint_pixel(target, last, y, right - last, color);
}

/* Row by row, so that a circle of any size is round and costs only what shows of it. */
static void paint_large_circle(const Target *target, Vec2 centre, double radius, double hole,
                               Color color) {
    int first = (int)clamp((float)(centre.y - radius), 0, target->height);
    int end = (int)clamp((float)(centre.y + radius + 1), 0, target->height);
    for (int row = first; row < end; row++) {
        double dy = fabs(row + 0.5 - centre.y);
        if (dy >= radius) continue;
        double outer = sqrt(radius * radius - dy * dy);
        if (dy >= hole) {
            paint_span(target, centre.x - outer, centre.x + outer, (float)row, color);
        } else {
            double inner = sqrt(hole * hole - dy * dy);
            paint_span(target, centre.x - outer, centre.x - inner, (float)row, color);
            paint_span(target, centre.x + inner, centre.x + outer, (float)row, color);
        }
    }
}

void paint_circle(const Target *target, const DrawCommand *command) {
    float x = command->x * target->scale, y = command->y * target->scale;
    float radius = command->radius * target->scale, thickness = command->thickness * target->scale;
    if (target->hard_edges) {
        x = roundf(x);
        y = roundf(y);
    }
    if (radius <= LARGEST_CACHED_RADIUS) {
        atlas_paint(target->atlas, disc_sprite(target, radius, thickness), x, y, 1, command->color);
    } else {
        paint_large_circle(target, (Vec2){x, y}, radius, thickness ? radius - thickness : 0,
                           command->color);
    }
}

void paint_line(const Target *target, const DrawCommand *command) {
    Vec2 from = {command->x, command->y}, to = {command->x2, command->y2};
    double scale = target->scale, half = fmax(command->thickness, 1 / scale) / 2;
    if (from.x == to.x || from.y == to.y) {
        double wider = from.x == to.x ? half : 0, taller = from.y == to.y ? half : 0;
        batch_rect(target->batch, (float)floor((fmin(from.x, to.x) - wider) * scale + 0.5),
                   (float)floor((fmin(from.y, to.y) - taller) * scale + 0.5),
                   (float)floor((fmax(from.x, to.x) + wider) * scale + 0.5),
                   (float)floor((fmax(from.y, to.y) + taller) * scale + 0.5), command->color);
        return;
    }
    Vec2 along = vec2_sub(to, from);
    Vec2 side = vec2_scale((Vec2){-along.y, along.x}, half / vec2_length(along));
    Vec2 corners[] = {vec2_add(from, side), vec2_add(to, side), vec2_sub(to, side),
                      vec2_sub(from, side)};
    paint_polygon(target, corners, 4, command->color);
}
