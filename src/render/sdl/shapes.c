#include "render/sdl/shapes.h"

#include "render/path.h"
#include "render/snap.h"

/* Up to this radius in output pixels, a circle is a copy of a picture in the atlas. */
#define LARGEST_CACHED_RADIUS 128
#define DISC_SIDE (2 * LARGEST_CACHED_RADIUS + 2)
#define STEPS_IN_A_PIXEL 4

static void fill_span(void *context, int left, int top, int right, int bottom, Color color) {
    batch_rect(context, (float)left, (float)top, (float)right, (float)bottom, color);
}

static Rasterizer *rasterizer_of(const Target *target) {
    Rasterizer *rasterizer = target->rasterizer;
    rasterizer->sink = fill_span;
    rasterizer->context = target->batch;
    rasterizer->width = (int)target->width;
    rasterizer->height = (int)target->height;
    rasterizer->hard_edges = target->hard_edges;
    return rasterizer;
}

void paint_rect(const Target *target, const DrawCommand *command) {
    Area area = snap_rect(command, target->scale);
    batch_rect(target->batch, (float)area.left, (float)area.top, (float)area.right,
               (float)area.bottom, command->color);
}

/* SDL's own triangles would have whole corners and jagged edges, and would lose a thin line. */
void paint_polygon(const Target *target, const Vec2 *points, size_t count, Color color) {
    rasterize_path(rasterizer_of(target), points, count, target->scale, color);
}

static const AtlasEntry *disc_entry(const Target *target, float radius, float thickness) {
    uint64_t radius_steps = (uint64_t)nearest(radius * STEPS_IN_A_PIXEL);
    uint64_t thickness_steps = (uint64_t)ceilf(thickness * STEPS_IN_A_PIXEL);
    uint64_t key =
        1 | (uint64_t)target->hard_edges << 1 | radius_steps << 8 | thickness_steps << 24;
    const AtlasEntry *cached = atlas_find(target->atlas, key);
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
    AtlasEntry entry = {key, {.w = side, .h = side}, .left = (float)-half, .top = (float)-half};
    return atlas_add(target->atlas, entry, coverage);
}

void paint_circle(const Target *target, const DrawCommand *command) {
    float x = command->x * target->scale, y = command->y * target->scale;
    float radius = command->radius * target->scale, thickness = command->thickness * target->scale;
    if (target->hard_edges) {
        x = roundf(x);
        y = roundf(y);
    }
    if (radius <= LARGEST_CACHED_RADIUS) {
        atlas_paint(target->atlas, disc_entry(target, radius, thickness), x, y, command->color);
    } else {
        rasterize_circle(rasterizer_of(target), (Vec2){x, y}, radius,
                         thickness ? radius - thickness : 0, command->color);
    }
}

void paint_line(const Target *target, const DrawCommand *command) {
    Box box;
    bool upright = snap_line(command, target->scale, &box);
    Vec2 out = vec2_add(box.right, box.down), across = vec2_sub(box.right, box.down);
    Vec2 corners[] = {vec2_sub(box.centre, out), vec2_add(box.centre, across),
                      vec2_add(box.centre, out), vec2_sub(box.centre, across)};
    if (upright) {
        batch_rect(target->batch, (float)corners[0].x, (float)corners[0].y, (float)corners[2].x,
                   (float)corners[2].y, command->color);
    } else {
        rasterize_path(rasterizer_of(target), corners, 4, 1, command->color);
    }
}

void paint_box(const Target *target, const DrawCommand *command) {
    Box box = snap_box(command, target->scale);
    Vec2 half = {vec2_length(box.right), vec2_length(box.down)};
    if (half.x == 0 || half.y == 0) return;
    Vec2 points[PATH_MOST_SHAPE_POINTS];
    Transform placed = {vec2_scale(box.right, 1 / half.x), vec2_scale(box.down, 1 / half.y),
                        box.centre};
    Path path = {points, 0, placed, 1};
    path_rounded_rect(&path, (Area){-half.x, -half.y, half.x, half.y},
                      fmin(command->radius * target->scale, fmin(half.x, half.y)),
                      command->thickness ? command->thickness * target->scale : INFINITY);
    rasterize_path(rasterizer_of(target), points, path.count, 1, command->color);
}
