/* A rectangle, circle or line is one quad, whose edge the fragment shader finds from its signed
 * distance. A convex polygon is a fan of triangles about its middle. Anything else is cut into runs
 * of pixels, by the scan converter that the software renderer uses. */
#include "render/gl/shapes.h"

#include "render/snap.h"

/* Past these, in pixels, floats are too coarse to place a smooth edge. */
#define LARGEST_RADIUS 4096
#define FURTHEST_POINT 1e4

/* The runs of pixels of one shape. */
typedef struct Spans {
    GlBatch *batch;
    Area bounds; /* What the texture coordinates that a game's shader gets are relative to. */
} Spans;

static Quad *add_box(GlBatch *batch, Box box, unsigned features, Color color) {
    Quad *quad = gl_batch_add(batch, FEATURE_PLAIN | features,
                              4 * fabsf((float)vec2_cross(box.right, box.down)));
    *quad = (Quad){(float)box.centre.x,
                   (float)box.centre.y,
                   .right = {(float)box.right.x, (float)box.right.y},
                   .down = {(float)box.down.x, (float)box.down.y},
                   .uv = {0, 0, 1, 1},
                   .color = color,
                   .smooth = features != 0};
    return quad;
}

static void add_span(void *context, int left, int top, int right, int bottom, Color color) {
    const Spans *spans = context;
    Quad *quad = add_box(spans->batch, box_of_area((Area){left, top, right, bottom}), 0, color);
    if (!spans->batch->shader) return;
    Area bounds = spans->bounds;
    quad->uv[0] = (float)((left - bounds.left) / (bounds.right - bounds.left));
    quad->uv[1] = (float)((top - bounds.top) / (bounds.bottom - bounds.top));
    quad->uv[2] = (float)((right - bounds.left) / (bounds.right - bounds.left));
    quad->uv[3] = (float)((bottom - bounds.top) / (bounds.bottom - bounds.top));
}

static Rasterizer *aim(Rasterizer *rasterizer, Spans *spans) {
    rasterizer->sink = add_span;
    rasterizer->context = spans;
    rasterizer->width = spans->batch->target.width;
    rasterizer->height = spans->batch->target.height;
    rasterizer->hard_edges = spans->batch->target.hard_edges;
    return rasterizer;
}

static void paint_circle(GlBatch *batch, Rasterizer *rasterizer, const DrawCommand *command) {
    float scale = batch->target.scale, radius = command->radius * scale;
    Vec2 centre = {command->x * scale, command->y * scale};
    if (batch->target.hard_edges) centre = (Vec2){round(centre.x), round(centre.y)};
    if (radius > LARGEST_RADIUS) {
        Spans spans = {
            batch, {centre.x - radius, centre.y - radius, centre.x + radius, centre.y + radius}};
        rasterize_circle(aim(rasterizer, &spans), centre, radius,
                         command->thickness ? radius - command->thickness * scale : 0,
                         command->color);
        return;
    }
    Quad *quad =
        add_box(batch, (Box){centre, {radius, 0}, {0, radius}}, FEATURE_ROUND, command->color);
    quad->radius = radius;
    quad->thickness = command->thickness * scale;
}

static void paint_box(GlBatch *batch, const DrawCommand *command) {
    float scale = batch->target.scale;
    Box box = snap_box(command, scale);
    float narrow = (float)fmin(vec2_length(box.right), vec2_length(box.down));
    if (narrow == 0) return;
    bool plain = command->radius == 0 && command->thickness == 0;
    Quad *quad = add_box(batch, box, plain ? FEATURE_EDGES : FEATURE_ROUND, command->color);
    quad->radius = fminf(command->radius * scale, narrow);
    quad->thickness = command->thickness * scale;
}

typedef struct Polygon {
    const Vec2 *points;
    size_t count;
    double scale;
    Vec2 middle;
    Area bounds;
} Polygon;

static Vec2 corner_of(const Polygon *polygon, size_t index) {
    return vec2_scale(polygon->points[index % polygon->count], polygon->scale);
}

/* Finds the outward unit normal of each edge. False unless the polygon is convex, goes round once,
 * is a pixel thick and has no corner so sharp that its smooth edge would make a spike. */
static bool find_normals(const Polygon *polygon, Vec2 *normals) {
    double way = 0;
    int crossings = 0;
    for (size_t i = 0; i < polygon->count; i++) {
        Vec2 from = vec2_sub(corner_of(polygon, i), polygon->middle);
        Vec2 to = vec2_sub(corner_of(polygon, i + 1), polygon->middle), edge = vec2_sub(to, from);
        double length = vec2_length(edge);
        if (!(length > 1e-3) || fabs(from.x) + fabs(from.y) > FURTHEST_POINT) return false;
        if (i == 0) way = vec2_cross(from, to) > 0 ? 1 : -1;
        normals[i] = vec2_scale((Vec2){edge.y, -edge.x}, way / length);
        crossings += (from.y > 0) != (to.y > 0);
        if (vec2_dot(from, normals[i]) < 0.5) return false;
    }
    for (size_t i = 0; i < polygon->count; i++) {
        Vec2 next = normals[(i + 1) % polygon->count];
        if (vec2_cross(normals[i], next) * way < -1e-9 || vec2_dot(normals[i], next) < -0.8)
            return false;
    }
    return crossings == 2;
}

/* Where a corner goes when both of its edges move outwards by `reach`. */
static Vec2 pushed_out(const Polygon *polygon, const Vec2 *normals, size_t index, double reach) {
    Vec2 before = normals[(index + polygon->count - 1) % polygon->count];
    Vec2 after = normals[index % polygon->count];
    Vec2 mitre = vec2_scale(vec2_add(before, after), reach / (1 + vec2_dot(before, after)));
    return vec2_add(corner_of(polygon, index), mitre);
}

static bool paint_convex(GlBatch *batch, const Polygon *polygon, Color color) {
    Vec2 normals[POLYGON_MOST_POINTS];
    if (polygon->count > POLYGON_MOST_POINTS || !find_normals(polygon, normals)) return false;
    bool smooth = !batch->target.hard_edges;
    Area bounds = polygon->bounds;
    Vec2 from = pushed_out(polygon, normals, 0, smooth ? 0.5 : 0);
    for (size_t i = 0; i < polygon->count; i++) {
        Vec2 to = pushed_out(polygon, normals, i + 1, smooth ? 0.5 : 0);
        double height = vec2_dot(vec2_sub(corner_of(polygon, i), polygon->middle), normals[i]);
        *gl_batch_add(batch, FEATURE_PLAIN | FEATURE_WEDGES, 0) =
            (Quad){(float)polygon->middle.x,
                   (float)polygon->middle.y,
                   .radius = (float)height,
                   .right = {(float)from.x, (float)from.y},
                   .down = {(float)to.x, (float)to.y},
                   .uv = {(float)bounds.left, (float)bounds.top, (float)bounds.right,
                          (float)bounds.bottom},
                   .color = color,
                   .smooth = smooth,
                   .wedge = true};
        from = to;
    }
    return true;
}

static void paint_polygon(GlBatch *batch, Rasterizer *rasterizer, const Vec2 *points, size_t count,
                          Color color) {
    if (count < 3) return;
    Polygon polygon = {points, count, batch->target.scale, .bounds = NO_AREA};
    for (size_t i = 0; i < count; i++) {
        /* A break between contours makes the middle NaN, which no convex polygon has. */
        Vec2 corner = vec2_scale(points[i], polygon.scale);
        polygon.middle = vec2_add(polygon.middle, vec2_scale(corner, 1.0 / (double)count));
        polygon.bounds = area_including(polygon.bounds, corner);
    }
    if (paint_convex(batch, &polygon, color)) return;
    Spans spans = {batch, polygon.bounds};
    rasterize_path(aim(rasterizer, &spans), points, count, polygon.scale, color);
}

void gl_paint_shape(GlBatch *batch, Rasterizer *rasterizer, const DrawList *draw_list,
                    const DrawCommand *command) {
    if (command->kind == DRAW_RECT) {
        add_box(batch, box_of_area(snap_rect(command, batch->target.scale)), 0, command->color);
    } else if (command->kind == DRAW_CIRCLE) {
        paint_circle(batch, rasterizer, command);
    } else if (command->kind == DRAW_LINE) {
        Box box;
        bool upright = snap_line(command, batch->target.scale, &box);
        add_box(batch, box, upright ? 0 : FEATURE_EDGES, command->color);
    } else if (command->kind == DRAW_BOX) {
        paint_box(batch, command);
    } else {
        paint_polygon(batch, rasterizer, draw_list_data(draw_list, command->start),
                      command->length / sizeof(Vec2), command->color);
    }
}
